// From clauses to the day, month and year fields.

#include <algorithm>

#include "core/english/clause.hpp"
#include "core/english/days.hpp"

namespace cronx::english {
namespace {

using Kind = Clause::Kind;
using Joint = Clause::Joint;

/// Days that share their months and years. "January 1 and July 4" is two groups.
struct Group {
  DaysOfMonth dates{};
  DaysOfWeek weekdays{};
  DayRule rule = DayRule::both;
  std::optional<ValueSet> months{};
  std::optional<Years> years{};
  /// Its months or years followed its days, so "and" begins another group.
  bool closed = false;
  Span span{};
  /// Months that cross the new year, if there are any.
  std::optional<Span> winter{};

  bool has_days() const { return !is_empty(dates) || !is_empty(weekdays); }
  bool has_both() const { return !is_empty(dates) && !is_empty(weekdays); }
};

bool counts_from_end(const Group& group) {
  return !(group.dates.from_end | group.dates.nearest_weekday_from_end | group.weekdays.last)
              .empty();
}

bool counts_from_start(const Group& group) {
  const DaysOfWeek& weekdays = group.weekdays;
  return !(group.dates.numbered | group.dates.nearest_weekday).empty() ||
         weekdays != DaysOfWeek{.every = weekdays.every, .last = weekdays.last};
}

int count_in_month(const Fields& fields) { return fields.days_in({31, 0}).size(); }

class DayResolver {
public:
  DayResolver(std::span<const Clause> rule, const Words& words) : rule_(rule), words_(words) {}

  std::vector<Fields> resolve() {
    for (const Clause& clause : rule_) {
      if (!clause.excepted) note(clause);
      previous_ = &clause;
    }
    share_years();
    for (Group& group : groups_) {
      if (group.winter && group.years)
        words_.refuse(*group.winter,
                      "{} crosses the new year, so the year is unclear; name the months in the "
                      "calendar's order");
      for (const Clause* cadence : cadences_) apply_cadence(*cadence, group);
      result_.push_back(fields_of(group));
    }
    for (const Clause* cadence : cadences_)
      if (cadence->is(Kind::frequency)) check_frequency(*cadence);
    for (std::size_t i = 0; i < rule_.size(); ++i)
      if (rule_[i].excepted && rule_[i].names_days()) i += leave_out(rule_.subspan(i));
    return result_;
  }

private:
  void note(const Clause& clause) {
    if (clause.is(Kind::dates) || clause.is(Kind::weekdays)) {
      note_days(clause);
    } else if (clause.is(Kind::months)) {
      note_months(clause);
    } else if (clause.is(Kind::years)) {
      if (groups_.back().years)
        words_.refuse(clause.span, "{} follows other years; list them together");
      groups_.back().years = clause.years;
      groups_.back().closed = groups_.back().has_days();
    } else if (clause.is(Kind::cadence) ||
               (clause.is(Kind::frequency) && clause.unit >= Unit::day)) {
      note_cadence(clause);
      if (clause.within) groups_.back().closed = groups_.back().has_days();
    }
  }

  void note_cadence(const Clause& clause) {
    const auto says_how_often = [](const Clause& each) {
      return !each.within && (each.unit != Unit::day || each.amount == 1);
    };
    for (const Clause* earlier : cadences_) {
      const bool differs = earlier->unit != clause.unit || earlier->amount != clause.amount;
      if (differs && says_how_often(*earlier) && says_how_often(clause))
        words_.refuse_pair(earlier->span, clause.span);
      // "Of the year" adds nothing to "every month".
      if (clause.within && clause.unit == Unit::year && clause.amount == 1 &&
          earlier->unit >= Unit::month)
        return;
    }
    cadences_.push_back(&clause);
  }

  void note_days(const Clause& clause) {
    const bool joined = clause.joint != Joint::none && previous_ != nullptr;
    const bool is_dates = clause.is(Kind::dates);
    const bool is_limited = groups_.back().has_both() && groups_.back().rule == DayRule::both;
    // Both "Mondays and June 1" and "in June and on Mondays" name two sets of days.
    const Group& last = groups_.back();
    const bool stands_alone = clause.joint == Joint::conjunction &&
                              (last.has_days() ? clause.has_own_month : last.months || last.years);
    const bool is_complete = stands_alone || (joined && !previous_->is(clause.kind) &&
                                              (groups_.back().closed || is_limited));
    const bool continues_dates = is_dates && !is_empty(groups_.back().dates);
    if (is_complete && (clause.joint == Joint::conjunction || continues_dates))
      groups_.emplace_back();
    Group& group = groups_.back();
    const bool has_same = is_dates ? !is_empty(group.dates) : !is_empty(group.weekdays);
    if (has_same && !joined)
      words_.refuse(clause.span, "{} follows other days; join them with \"and\"");
    if (!has_same && group.has_days()) {
      if (clause.joint == Joint::comma)
        words_.refuse(
            clause.span,
            "{} may add days or limit them; write \"and also on\" or \"only when it is\"");
      group.rule = joined ? DayRule::either : DayRule::both;
    }
    group.dates = united(group.dates, clause.dates);
    group.weekdays = united(group.weekdays, clause.weekdays);
    group.span = clause.span;
  }

  void note_months(const Clause& clause) {
    const bool continues =
        clause.joint != Joint::none && previous_ != nullptr && previous_->is(Kind::months);
    if (groups_.back().months && !continues) {
      if (clause.joint != Joint::conjunction)
        words_.refuse(clause.span, "{} follows other months; list them together");
      groups_.emplace_back();
    } else if (clause.joint == Joint::conjunction && !continues) {
      words_.refuse(clause.span, "{} needs days of its own after \"and\"");
    }
    ValueSet months = clause.values;
    if (months.empty()) {
      if (groups_.size() < 2 || !groups_[groups_.size() - 2].months)
        words_.refuse(clause.span, "{} refers to no months");
      months = groups_[groups_.size() - 2].months.value_or(all_months);
    }
    Group& group = groups_.back();
    const bool is_mixed =
        group.rule == DayRule::either ||
        (is_empty(group.dates) && !group.weekdays.every.empty() && !group.weekdays.is_plain());
    if (is_mixed && !group.months)
      words_.refuse(clause.span,
                    "{} may hold for all of the days or for the last; name the months after each");
    if (clause.crosses_new_year) group.winter = clause.span;
    group.months = group.months.value_or(ValueSet{}) | months;
    group.closed = group.has_days();
  }

  /// In "January 1 and July 4, 2030", the year holds for both.
  void share_years() {
    for (std::size_t i = groups_.size() - 1; i > 0; --i) {
      Group& earlier = groups_[i - 1];
      const Group& later = groups_[i];
      if ((earlier.months && !later.months) || (earlier.years && !later.years))
        words_.refuse(later.span,
                      "{} may or may not share the months or years before it; name its own");

      if (!earlier.years) earlier.years = later.years;
    }
  }

  bool says_every_day() const {
    return std::any_of(cadences_.begin(), cadences_.end(),
                       [](const Clause* clause) { return clause->unit == Unit::day; });
  }

  /// "Monthly at 9" is on the 1st, but "every 5 minutes monthly" is anyone's guess.
  void check_default_day(const Clause& cadence) const {
    const bool has_day_part = std::any_of(
        rule_.begin(), rule_.end(), [](const Clause& clause) { return clause.is(Kind::day_part); });
    if (has_day_part || repeats_within_day(rule_)) words_.refuse(cadence.span, "{} needs a day");
  }

  void apply_cadence(const Clause& cadence, Group& group) const {
    const std::int64_t count = cadence.is(Kind::cadence) ? cadence.amount : 1;
    if (cadence.unit == Unit::day) return;
    if (cadence.unit == Unit::week) {
      if (!is_empty(group.dates) || !group.weekdays.is_plain())
        words_.refuse(cadence.span, "{} does not go with days of the month");
      if (group.has_days() || says_every_day()) return;
      check_default_day(cadence);
      group.weekdays.every = {0};
      return;
    }
    const std::int64_t months = count * (cadence.unit == Unit::year      ? 12
                                         : cadence.unit == Unit::quarter ? 3
                                                                         : 1);
    if (12 % months != 0)
      words_.refuse(cadence.span,
                    "cron cannot express {}, because it starts afresh each January; name the "
                    "months or the years");
    const bool every_week =
        is_empty(group.dates) && !group.weekdays.every.empty() && group.weekdays.is_plain();
    const bool is_scope = cadence.within || (cadence.has_own_month && group.has_days()) ||
                          says_every_day() || (repeats_within_day(rule_) && group.months);
    if (every_week && !is_scope)
      words_.refuse(cadence.span, "{} needs to know which week, such as \"the first Monday\"");
    if (!group.has_days() && !is_scope) {
      check_default_day(cadence);
      group.dates.numbered = {1};
    }
    if (!group.has_days() && !says_every_day() && !repeats_within_day(rule_))
      words_.refuse(cadence.span, "{} needs a day");
    if (months > 1 && (months < 12 || (!group.months && !every_week && group.has_days())))
      step_months(cadence, static_cast<int>(months), group);
  }

  void step_months(const Clause& cadence, int step, Group& group) const {
    if (step == 12 && !cadence.within &&
        (group.dates != DaysOfMonth{.numbered = {1}} || !is_empty(group.weekdays)))
      words_.refuse(cadence.span, "{} needs a month");
    if (groups_.size() > 1 || group.rule == DayRule::either)
      words_.refuse(cadence.span,
                    "{} may hold for all of the days or for some; name the months after each");
    // The last day of a quarter is in its last month.
    const bool from_end = cadence.unit != Unit::month && counts_from_end(group);
    if (from_end && counts_from_start(group))
      words_.refuse(cadence.span,
                    "the first and the last days of {} are in different months; name the months");
    const bool every_day = !counts_from_start(group) && !counts_from_end(group);
    if (every_day && cadence.unit != Unit::month) return;
    if (!group.months) {
      group.months = ValueSet::range(from_end ? step : 1, 12, step);
    } else if (const ValueSet named = *group.months;
               named == ValueSet::range(named.first(), named.last()) && named.size() > step) {
      group.months = ValueSet::range(named.first(), named.last(), step);
    } else if (named != ValueSet::range(named.first(), 12, step) || named.first() > step) {
      words_.refuse(cadence.span, "{} does not agree with the months that are named");
    }
  }

  static Fields fields_of(const Group& group) {
    Fields fields;
    if (!is_empty(group.dates)) fields.days = group.dates;
    if (!is_empty(group.weekdays)) fields.weekdays = group.weekdays;
    fields.day_rule = group.rule;
    fields.months = group.months.value_or(all_months);
    fields.years = group.years.value_or(Years{});
    return fields.simplified();
  }

  void check_frequency(const Clause& frequency) const {
    if (frequency.unit == Unit::day) return;
    int count = 0;
    for (const Fields& fields : result_) {
      if (frequency.unit == Unit::week) {
        count += fields.weekdays.every.size();
      } else {
        count +=
            count_in_month(fields) * (frequency.unit == Unit::month ? 1 : fields.months.size());
      }
    }
    if (count != frequency.amount * (frequency.unit == Unit::quarter ? 4 : 1))
      words_.refuse(
          frequency.span,
          "{} needs that many days to be named, such as \"on Monday and Thursday\" or \"on the 1st "
          "and 15th\"");
  }

  /// Returns how many more clauses than the first it used.
  std::size_t leave_out(std::span<const Clause> clauses) {
    const Clause& clause = clauses[0];
    const bool has_scope =
        !clause.is(Kind::months) && clauses.size() > 1 && clauses[1].excepted &&
        clauses[1].joint == Joint::none &&
        (clauses[1].is(Kind::months) || (clauses[1].is(Kind::cadence) &&
                                         clauses[1].unit == Unit::month && clauses[1].amount == 1));
    const ValueSet months = clause.is(Kind::months)                    ? clause.values
                            : has_scope && clauses[1].is(Kind::months) ? clauses[1].values
                                                                       : all_months;
    std::vector<Fields> kept;
    for (const Fields& fields : result_) {
      Fields untouched = fields;
      untouched.months = fields.months - months;
      if (!untouched.months.empty()) kept.push_back(untouched);
      Fields cut = fields;
      cut.months = fields.months & months;
      if (clause.is(Kind::months) || cut.months.empty()) continue;
      cut_days(clause, cut);
      if (!is_empty(cut.days) && !is_empty(cut.weekdays)) kept.push_back(cut);
    }
    if (kept.empty()) words_.refuse(clause.span, "leaving out {} leaves no days");
    result_ = std::move(kept);
    return has_scope ? 1 : 0;
  }

  void cut_days(const Clause& clause, Fields& fields) const {
    const bool is_dates =
        clause.is(Kind::dates) && clause.dates.is_plain() && fields.days.is_plain();
    const bool is_weekdays = clause.is(Kind::weekdays) && clause.weekdays.last.empty() &&
                             (clause.weekdays.is_plain() || fields.weekdays.last.empty());
    if (fields.day_rule == DayRule::either || (!is_dates && !is_weekdays))
      words_.refuse(clause.span, "cron cannot leave out {} here");
    fields.days.numbered = fields.days.numbered - clause.dates.numbered;
    DaysOfWeek& weekdays = fields.weekdays;
    ValueSet partly;
    for (const ValueSet week : clause.weekdays.nth) partly |= week & weekdays.every;
    for (std::size_t week = 0; week < weekdays.nth.size(); ++week)
      weekdays.nth[week] =
          (weekdays.nth[week] | partly) - clause.weekdays.nth[week] - clause.weekdays.every;
    weekdays.every = weekdays.every - clause.weekdays.every - partly;
    weekdays.last = weekdays.last - clause.weekdays.every;
  }

  std::span<const Clause> rule_;
  const Words& words_;
  const Clause* previous_ = nullptr;
  std::vector<Group> groups_ = {Group{}};
  std::vector<const Clause*> cadences_;
  std::vector<Fields> result_;
};

}  // namespace

std::vector<Fields> resolve_days(std::span<const Clause> rule, const Words& words) {
  return DayResolver{rule, words}.resolve();
}

}  // namespace cronx::english
