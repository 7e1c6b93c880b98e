#pragma once

// What both directions need to know about days.

#include <cronx/fields.hpp>

namespace cronx::english {

inline constexpr ValueSet working_days = ValueSet::range(1, 5);
inline constexpr ValueSet weekend_days{0, 6};

/// In a leap year.
constexpr int longest_length(int month) {
  return month == 2 ? 29 : ValueSet{4, 6, 9, 11}.contains(month) ? 30 : 31;
}

inline bool is_empty(const DaysOfMonth& days) { return days == DaysOfMonth{}; }
inline bool is_empty(const DaysOfWeek& weekdays) { return weekdays == DaysOfWeek{}; }

/// Whether the day, month and year fields leave nothing out.
inline bool is_daily(const Fields& fields) {
  return fields.days.is_every_day() && fields.weekdays.is_every_day() && fields.months == all_months &&
         fields.years.is_every_year();
}

}  // namespace cronx::english
