// The words for a schedule's days, months and years.

#include "core/english/days.hpp"
#include "core/english/wording.hpp"
#include "core/time/names.hpp"

namespace cronx::english {
namespace {

/// Joins the parts of a list that are written one after another.
class Joiner {
public:
  Joiner(std::string& out, int parts, std::string_view conjunction)
      : out_(out), left_(parts), conjunction_(conjunction) {}

  void next() {
    if (started_) out_ += left_ == 1 ? conjunction_ : ", ";
    started_ = true;
    --left_;
  }

private:
  std::string& out_;
  int left_;
  std::string_view conjunction_;
  bool started_ = false;
};

class DayWriter {
public:
  DayWriter(std::string& out, const Fields& fields) : out_(out), fields_(fields) {}

  /// All that follows the times of day.
  void write(TimeWording times) {
    const bool by_date = !fields_.days.is_every_day();
    const bool by_weekday = !fields_.weekdays.is_every_day();
    if (by_date && by_weekday) {
      both_day_fields();
    } else if (by_date) {
      dates_alone();
    } else if (by_weekday) {
      weekdays_alone(times);
    } else {
      if (times != TimeWording::cycle) out_ += " every day";
      in_months(true);
    }
    if (fields_.years.is_every_year()) return;
    if (by_date || by_weekday || fields_.months != all_months) out_ += ',';
    in_years();
  }

  void why_never() {
    const bool by_date = !fields_.days.is_every_day();
    const bool too_short = is_empty(within(fields_.days, longest_of(fields_.months)));
    if (by_date && !too_short && !fields_.weekdays.is_every_day() &&
        fields_.day_rule == DayRule::both) {
      dates(" or ");
      of_months("the month", false);
      out_ += " is never ";
      weekday_condition();
    } else {
      month_list();
      out_ += fields_.months.size() == 1 ? " has no " : " have no ";
      const std::size_t start = out_.size();
      if (by_date) dates(" or ");
      if (by_date && fields_.day_rule == DayRule::either) out_ += " or ";
      if (!by_date || fields_.day_rule == DayRule::either) nth_weekdays(" or ");
      for (std::size_t at = 0; (at = out_.find("the ", start)) != std::string::npos;)
        out_.erase(at, 4);
      if (too_short && fields_.day_rule == DayRule::both) return;
    }
    if (!fields_.years.is_every_year()) in_years();
  }

  void field(Field field) {
    if (field == Field::day_of_month) {
      fields_.days.is_every_day() ? append("every day") : dates(" and ");
    } else if (field == Field::month) {
      fields_.months == all_months ? append("every month") : month_list();
    } else if (field == Field::year) {
      fields_.years.is_every_year() ? append("every year") : year_list();
    } else if (fields_.weekdays.is_every_day()) {
      append("any day of the week");
    } else {
      weekday_list("", " and ");
      if (!fields_.weekdays.every.empty() && !fields_.weekdays.is_plain()) out_ += ", and ";
      nth_weekdays(" and ");
    }
  }

private:
  void append(std::string_view words) { out_ += words; }

  void both_day_fields() {
    out_ += " on ";
    dates(" and ");
    if (fields_.day_rule == DayRule::both) {
      of_months("the month", false);
      out_ += ", only when it is ";
      weekday_condition();
      return;
    }
    of_months(each_month(), false);
    out_ += ", and also on ";
    const DaysOfWeek& weekdays = fields_.weekdays;
    if (!weekdays.every.empty()) {
      out_ += "every ";
      weekday_list("", " and ");
      if (fields_.months != all_months) same_months(" in ");
      if (weekdays.is_plain()) return;
      out_ += " and on ";
    }
    nth_weekdays(" and ");
    fields_.months == all_months ? append(" of the month") : same_months(" of ");
  }

  /// For months that the sentence has already named.
  void same_months(std::string_view lead) {
    out_ += lead;
    fields_.months.size() == 1 ? month_list() : append("those months");
  }

  void dates_alone() {
    const ValueSet from_end = fields_.days.from_end;
    if (fields_.days == DaysOfMonth{.from_end = from_end} && from_end.size() == 1 &&
        from_end.first() > 1) {
      out_ += ", ";
      out_ += counted(from_end.first(), "day");
      out_ += " before the last day";
    } else {
      out_ += " on ";
      dates(" and ");
    }
    of_months(each_month(), true);
  }

  void weekdays_alone(TimeWording times) {
    const DaysOfWeek& weekdays = fields_.weekdays;
    const bool points = times == TimeWording::points;
    const ValueSet left_out = all_weekdays - weekdays.every;
    if (!weekdays.is_plain()) {
      if (!weekdays.every.empty()) {
        out_ += " every ";
        weekday_list("", " and ");
        in_months(false);
        out_ += " and";
      }
      out_ += " on ";
      nth_weekdays(" and ");
      if (!weekdays.every.empty() && fields_.months != all_months) return same_months(" of ");
      const bool only_fifth = weekdays == DaysOfWeek{.nth = {{{}, {}, {}, {}, weekdays.nth[4]}}};
      of_months(only_fifth                ? "every month that has one"
                : weekdays.nth[4].empty() ? "every month"
                                          : "the month",
                true);
    } else if (left_out.size() == 1 && working_days.contains(left_out) &&
               fields_.months == all_months) {
      out_ += times == TimeWording::cycle ? ", except on " : " every day except ";
      out_ += weekday_names[left_out.first()];
      if (times == TimeWording::cycle) out_ += 's';
    } else if (weekday_run().length >= 3) {
      out_ += ", ";
      weekday_list("", " and ");
      if (fields_.months != all_months) out_ += ',';
      in_months(true);
    } else {
      out_ += points ? " every " : " on ";
      weekday_list(points ? "" : "s", " and ");
      in_months(true);
    }
  }

  /// "Every month" is said only where it is true.
  std::string_view each_month() const {
    const DaysOfMonth& days = fields_.days;
    if (within(days, 28) == days) return "every month";
    const int count = days.numbered.size() + days.from_end.size() + days.nearest_weekday.size() +
                      days.nearest_weekday_from_end.size();
    return count == 1 && days.is_plain() ? "every month that has one" : "the month";
  }

  void dates(std::string_view conjunction) {
    const DaysOfMonth& days = fields_.days;
    const bool last_few =
        days.from_end.size() > 1 && days.from_end == ValueSet::range(0, days.from_end.last());
    Joiner joiner{out_,
                  (days.numbered.empty() ? 0 : 1) + days.nearest_weekday.size() +
                      (last_few ? 1 : days.from_end.size()) + days.nearest_weekday_from_end.size(),
                  conjunction};
    if (!days.numbered.empty()) {
      joiner.next();
      numbered_dates(days.is_plain() ? conjunction : ", ");
      // "The 1st and the last weekday" would be two weekdays.
      const bool before_weekday = !days.is_plain() && days.from_end.empty();
      if (before_weekday && days.numbered.last() <= 5) out_ += " day";
    }
    if (last_few) {
      joiner.next();
      out_ += "the last ";
      out_ += counted(days.from_end.size(), "day");
    }
    for (const int offset : last_few ? ValueSet{} : days.from_end) {
      joiner.next();
      day_from_end(offset);
    }
    // These come last, or "nearest" would seem to cover the days after it.
    for (const int day : days.nearest_weekday) {
      joiner.next();
      out_ += day == 1 ? "the first weekday" : "the weekday nearest the ";
      if (day != 1) append_ordinal(out_, day);
    }
    for (const int offset : days.nearest_weekday_from_end) {
      joiner.next();
      out_ += offset == 0 ? "the last weekday" : "the weekday nearest ";
      if (offset != 0) day_from_end(offset);
    }
  }

  void numbered_dates(std::string_view conjunction) {
    const ValueSet days = fields_.days.numbered;
    const ValueSet possible = ValueSet::range(1, longest_of(fields_.months));
    if (days == (possible & odd_numbers) || days == (possible & even_numbers)) {
      out_ += days.contains(1) ? "odd days" : "even days";
      return;
    }
    out_ += "the ";
    append_list(out_, Values{days}.all(), [&](int day) { append_ordinal(out_, day); },
                {conjunction});
  }

  void day_from_end(int offset) {
    out_ += "the ";
    if (offset != 0) {
      append_ordinal(out_, offset + 1);
      out_ += "-to-";
    }
    out_ += "last day";
  }

  Run weekday_run() const { return as_run(fields_.weekdays.every, all_weekdays); }

  void weekday_list(std::string_view ending, std::string_view conjunction) {
    const Run run = weekday_run();
    if (run.length >= 3) {
      out_ += weekday_names[run.first];
      out_ += " through ";
      out_ += weekday_names[run.last];
      return;
    }
    const auto write = [&](int day) {
      out_ += weekday_names[day];
      out_ += ending;
    };
    append_list(out_, Values{fields_.weekdays.every, run.length == 2 ? run.first : 1}.all(), write,
                {conjunction, false});
  }

  /// the first and third Monday and the last Friday
  void nth_weekdays(std::string_view conjunction) {
    constexpr std::array<std::string_view, 6> places{"first",  "second", "third",
                                                     "fourth", "fifth",  "last"};
    const DaysOfWeek& weekdays = fields_.weekdays;
    ValueSet days = weekdays.last;
    for (const ValueSet week : weekdays.nth) days |= week;
    const auto write = [&](int day) {
      ValueSet weeks;
      for (int week = 0; week < 6; ++week)
        if ((week < 5 ? weekdays.nth[week] : weekdays.last).contains(day)) weeks.insert(week);
      out_ += "the ";
      append_list(out_, Values{weeks}.all(), [&](int week) { out_ += places[week]; },
                  {conjunction, false});
      out_ += ' ';
      out_ += weekday_names[day];
    };
    append_list(out_, Values{days, 1}.all(), write, {conjunction, false});
  }

  /// What follows "only when it is".
  void weekday_condition() {
    const DaysOfWeek& weekdays = fields_.weekdays;
    if (!weekdays.every.empty() && weekday_run().length < 3) out_ += "a ";
    weekday_list("", " or ");
    if (!weekdays.every.empty() && !weekdays.is_plain()) out_ += " or ";
    nth_weekdays(" or ");
  }

  /// November through February is one winter, which is not what it means within particular years.
  Run month_run() const {
    const Run run = as_run(fields_.months, all_months);
    return run.length >= 3 && (run.first < run.last || fields_.years.is_every_year()) ? run : Run{};
  }

  void month_list() {
    if (const Run run = month_run(); run.length != 0) {
      out_ += month_names[run.first - 1];
      out_ += " through ";
      out_ += month_names[run.last - 1];
      return;
    }
    append_list(out_, Values{fields_.months}.all(),
                [&](int month) { out_ += month_names[month - 1]; });
  }

  /// An exception must end the days, or it would seem to cover what follows it.
  bool all_months_but_one(bool ends_days) {
    if (!ends_days || fields_.months.size() != 11) return false;
    out_ += "every month except ";
    out_ += month_names[(all_months - fields_.months).first() - 1];
    return true;
  }

  void of_months(std::string_view all, bool ends_days) {
    out_ += " of ";
    if (fields_.months == all_months) {
      const bool by_parity = out_.ends_with("odd days of ") || out_.ends_with("even days of ");
      out_ += by_parity ? "the month" : all;
    } else if (!all_months_but_one(ends_days)) {
      if (month_run().length != 0) out_ += "each month from ";
      month_list();
    }
  }

  void in_months(bool ends_days) {
    if (fields_.months == all_months) return;
    out_ += month_run().length != 0 && fields_.months.size() != 11 ? " from " : " in ";
    if (!all_months_but_one(ends_days)) month_list();
  }

  void year_list() {
    append_list(out_, fields_.years.listed(), [&](int year) { append_number(out_, year); });
  }

  void in_years() {
    out_ += " in ";
    year_list();
  }

  std::string& out_;
  const Fields& fields_;
};

}  // namespace

void append_days(std::string& out, const Fields& fields, TimeWording times) {
  DayWriter{out, fields}.write(times);
}

void append_why_never(std::string& out, const Fields& fields) {
  DayWriter{out, fields}.why_never();
}

void append_day_field(std::string& out, const Fields& fields, Field field) {
  DayWriter{out, fields}.field(field);
}

}  // namespace cronx::english
