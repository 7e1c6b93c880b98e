#pragma once

// What both directions need to know about days.

#include <cronx/fields.hpp>

namespace cronx::english {

inline constexpr ValueSet working_days = ValueSet::range(1, 5);
inline constexpr ValueSet weekend_days{0, 6};

inline bool is_empty(const DaysOfMonth& days) { return days == DaysOfMonth{}; }
inline bool is_empty(const DaysOfWeek& weekdays) { return weekdays == DaysOfWeek{}; }

inline DaysOfMonth united(const DaysOfMonth& a, const DaysOfMonth& b) {
  return {a.numbered | b.numbered, a.from_end | b.from_end, a.nearest_weekday | b.nearest_weekday,
          a.nearest_weekday_from_end | b.nearest_weekday_from_end};
}

inline DaysOfWeek united(DaysOfWeek a, const DaysOfWeek& b) {
  a.every |= b.every;
  for (std::size_t week = 0; week < a.nth.size(); ++week) a.nth[week] |= b.nth[week];
  a.last |= b.last;
  return a;
}

/// Whether the day, month and year fields leave nothing out.
inline bool is_daily(const Fields& fields) {
  return fields.days.is_every_day() && fields.weekdays.is_every_day() && fields.months == all_months &&
         fields.years.is_every_year();
}

}  // namespace cronx::english
