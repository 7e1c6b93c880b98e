#include "core/convert/rewrite.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/search/month.hpp"

namespace cronx {
namespace {

constexpr DaysOfMonth any_date{.numbered = all_days};
constexpr DaysOfWeek any_weekday{.every = all_weekdays};

Fields with_days(Fields fields, const DaysOfMonth& days, const DaysOfWeek& weekdays,
                 DayRule rule = DayRule::both) {
  fields.days = days;
  fields.weekdays = weekdays;
  fields.day_rule = rule;
  return fields.simplified();
}

ValueSet days_of(const Fields& fields, int month, MonthShape shape) {
  return fields.months.contains(month) ? fields.days_in(shape) : ValueSet{};
}

template <typename Predicate>
bool in_any_month(Predicate holds) {
  return std::ranges::any_of(all_months, [&](int month) {
    return any_shape_of(month, [&](MonthShape shape) { return holds(month, shape); });
  });
}

bool same_days(const Fields& fields, const Parts& parts) {
  return !in_any_month([&](int month, MonthShape shape) {
    ValueSet days;
    for (const Fields& part : parts) days |= days_of(part, month, shape);
    return days != days_of(fields, month, shape);
  });
}

/// The bits of one ValueSet for each of some fields. It stands for all combinations of their
/// values.
template <std::size_t size>
using Box = std::array<std::uint64_t, size>;

/// Joins boxes that differ in only one field, for each field in turn.
template <std::size_t size>
std::vector<Box<size>> merged(std::vector<Box<size>> boxes) {
  for (std::size_t field = 0; field < size; ++field) {
    std::map<Box<size>, std::uint64_t> joined;
    for (Box<size> box : boxes) {
      const std::uint64_t values = std::exchange(box[field], 0);
      joined[box] |= values;
    }
    boxes.clear();
    for (const auto& [box, values] : joined) {
      boxes.push_back(box);
      boxes.back()[field] = values;
    }
  }
  return boxes;
}

/// A line for the dates and one for the weekdays. With `disjoint`, one leaves out what the other
/// has.
Parts split_either(const Fields& fields, bool disjoint) {
  if (fields.day_rule != DayRule::either) return {};
  if (disjoint && fields.days.is_plain()) {
    return {with_days(fields, fields.days, any_weekday),
            with_days(fields, {.numbered = all_days - fields.days.numbered}, fields.weekdays)};
  }
  const DaysOfWeek others{.every = all_weekdays - (disjoint ? fields.weekdays.every : ValueSet{})};
  return {with_days(fields, fields.days, others), with_days(fields, any_date, fields.weekdays)};
}

/// A line for each member with L or W.
Parts split_dates(const Fields& fields) {
  Parts parts;
  const auto add = [&](const DaysOfMonth& days) {
    parts.push_back(with_days(fields, days, fields.weekdays, fields.day_rule));
  };
  const DaysOfMonth& days = fields.days;
  if (!days.numbered.empty()) add({.numbered = days.numbered});
  for (const int day : days.nearest_weekday)
    add({.nearest_weekday = {day}, .skips_final_sunday = days.skips_final_sunday});
  for (const int offset : days.from_end) add({.from_end = {offset}});
  for (const int offset : days.nearest_weekday_from_end)
    add({.nearest_weekday_from_end = {offset}});
  return parts;
}

/// Two lines that share the days which are counted from the month's end.
Parts halve_last_days(const Fields& fields) {
  const ValueSet offsets = fields.days.from_end;
  if (offsets.size() < 2) return {};
  const ValueSet nearer =
      offsets & ValueSet::range(0, *std::ranges::next(offsets.begin(), offsets.size() / 2));
  const ValueSet first_half = nearer == offsets ? ValueSet{offsets.first()} : nearer;
  return {with_days(fields, {.from_end = first_half}, fields.weekdays, fields.day_rule),
          with_days(fields, {.from_end = offsets - first_half}, fields.weekdays, fields.day_rule)};
}

/// A line for each member with L or #.
Parts split_weekdays(const Fields& fields) {
  Parts parts;
  const auto add = [&](const DaysOfWeek& weekdays) {
    parts.push_back(with_days(fields, fields.days, weekdays, fields.day_rule));
  };
  if (!fields.weekdays.every.empty()) add({.every = fields.weekdays.every});
  for (std::size_t week = 0; week < fields.weekdays.nth.size(); ++week) {
    for (const int day : fields.weekdays.nth[week]) {
      DaysOfWeek one;
      one.nth[week].insert(day);
      add(one);
    }
  }
  for (const int day : fields.weekdays.last) add({.last = {day}});
  return parts;
}

/// Mondays that fall on the 1st to the 7th are `MON#1`.
Parts weeks_as_occurrences(const Fields& fields) {
  DaysOfWeek weekdays;
  for (int week = 0; week < 5; ++week) {
    if (fields.days.numbered.contains(7 * week + 1)) weekdays.nth[week] = fields.weekdays.every;
  }
  if (fields.days.from_end.contains(0)) weekdays.last = fields.weekdays.every;
  if (weekdays == DaysOfWeek{}) return {};
  return {with_days(fields, any_date, weekdays)};
}

enum class Counting { from_start, from_end };

/// For each day of `month`, the weekdays on which it fires. This form needs no L, W, # or day
/// rule.
std::array<ValueSet, 32> weekdays_by_day(const Fields& fields, int month, Counting counting) {
  std::array<ValueSet, 32> weekdays{};
  any_shape_of(month, [&](MonthShape shape) {
    for (const int day : fields.days_in(shape)) {
      weekdays[counting == Counting::from_start ? day : shape.length - day].insert(
          (shape.first_weekday + day - 1) % 7);
    }
    return false;
  });
  return weekdays;
}

/// Lines that ask for both plain dates and plain weekdays.
Parts as_dates_on_weekdays(const Fields& fields, Counting counting) {
  std::vector<Box<3>> boxes;
  for (const int month : fields.months) {
    const auto weekdays = weekdays_by_day(fields, month, counting);
    for (int day = 0; day < 32; ++day) {
      if (!weekdays[day].empty())
        boxes.push_back({ValueSet{day}.bits(), weekdays[day].bits(), ValueSet{month}.bits()});
    }
  }
  Parts parts;
  for (const auto& [days, weekdays, months] : merged(boxes)) {
    const ValueSet chosen = ValueSet::from_bits(days);
    const DaysOfMonth dates = counting == Counting::from_start ? DaysOfMonth{.numbered = chosen}
                                                               : DaysOfMonth{.from_end = chosen};
    parts.push_back(with_days(fields, dates, {.every = ValueSet::from_bits(weekdays)}));
    parts.back().months = ValueSet::from_bits(months);
  }
  return parts;
}

/// Lines that ask for either plain dates or plain weekdays.
Parts as_dates_or_weekdays(const Fields& fields) {
  std::map<Box<2>, ValueSet> months_by_days;
  for (const int month : fields.months) {
    const auto weekdays = weekdays_by_day(fields, month, Counting::from_start);
    ValueSet on_any_weekday;
    ValueSet on_any_date = all_weekdays;
    for (int day = 1; day <= longest_length(month); ++day) {
      if (weekdays[day] == all_weekdays) on_any_weekday.insert(day);
      on_any_date = on_any_date & weekdays[day];
    }
    if (on_any_date == all_weekdays) on_any_weekday = all_days;
    if (!(on_any_weekday | on_any_date).empty())
      months_by_days[{on_any_weekday.bits(), on_any_date.bits()}].insert(month);
  }
  Parts parts;
  for (const auto& [days, months] : months_by_days) {
    const DaysOfMonth dates{.numbered = ValueSet::from_bits(days[0])};
    const DaysOfWeek weekdays{.every = ValueSet::from_bits(days[1])};
    if (dates.numbered.empty()) {
      parts.push_back(with_days(fields, any_date, weekdays));
    } else if (weekdays.every.empty()) {
      parts.push_back(with_days(fields, dates, any_weekday));
    } else {
      parts.push_back(with_days(fields, dates, weekdays, DayRule::either));
    }
    parts.back().months = months;
  }
  return parts;
}

}  // namespace

std::vector<Parts> rewrites_of(const Fields& fields) {
  std::vector<Parts> rewrites{split_either(fields, true),
                              split_either(fields, false),
                              weeks_as_occurrences(fields),
                              as_dates_or_weekdays(fields),
                              as_dates_on_weekdays(fields, Counting::from_start),
                              as_dates_on_weekdays(fields, Counting::from_end),
                              halve_last_days(fields),
                              split_dates(fields),
                              split_weekdays(fields)};
  // A rewrite may change the days, so each is compared with the original in every shape of month.
  std::erase_if(rewrites, [&](const Parts& parts) {
    return parts.empty() || parts == Parts{fields} || !same_days(fields, parts);
  });
  return rewrites;
}

bool overlap(const Parts& parts) {
  if (parts.size() < 2) return false;
  return in_any_month([&](int month, MonthShape shape) {
    ValueSet seen;
    for (const Fields& part : parts) {
      const ValueSet days = days_of(part, month, shape);
      if (!(seen & days).empty()) return true;
      seen |= days;
    }
    return false;
  });
}

Parts interval_as_fields(std::chrono::seconds interval) {
  constexpr int week = 7 * 86'400;
  if (week % interval.count() != 0) return {};
  const auto step = static_cast<int>(interval.count());
  std::vector<Box<4>> boxes;
  for (int time = 0; time < week;) {
    const ValueSet seconds = ValueSet::range(time % 60, 59, step);
    boxes.push_back({seconds.bits(), ValueSet{time / 60 % 60}.bits(),
                     ValueSet{time / 3600 % 24}.bits(),
                     ValueSet{weekday_of(time / 86'400)}.bits()});
    time += seconds.size() * step;
  }
  Parts parts;
  for (const auto& [seconds, minutes, hours, weekdays] : merged(boxes)) {
    parts.push_back({.seconds = ValueSet::from_bits(seconds),
                     .minutes = ValueSet::from_bits(minutes),
                     .hours = ValueSet::from_bits(hours),
                     .weekdays = {.every = ValueSet::from_bits(weekdays)}});
  }
  return parts;
}

}  // namespace cronx
