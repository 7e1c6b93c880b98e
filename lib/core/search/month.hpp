#pragma once

#include <chrono>

#include <cronx/fields.hpp>

namespace cronx {

/// The first day of the month, counted in days from 1970-01-01.
constexpr int first_day_of(int year, int month) {
  return static_cast<int>(
      std::chrono::sys_days{std::chrono::year{year} / month / 1}.time_since_epoch().count());
}

constexpr int length_of(int year, int month) {
  return static_cast<int>(
      static_cast<unsigned>((std::chrono::year{year} / month / std::chrono::last).day()));
}

/// The weekday of a day so counted, with Sunday as 0.
constexpr int weekday_of(int day) {
  return static_cast<int>(
      std::chrono::weekday{std::chrono::sys_days{std::chrono::days{day}}}.c_encoding());
}

constexpr MonthShape shape_of(int year, int month) {
  return {length_of(year, month), weekday_of(first_day_of(year, month))};
}

constexpr int shortest_length(int month) { return length_of(2001, month); }
constexpr int longest_length(int month) { return length_of(2000, month); }

/// Whether `holds` is true of any shape that `month` can have. Every such shape occurs at least
/// once in 40 years.
template <typename Predicate>
constexpr bool any_shape_of(int month, Predicate holds) {
  for (int length = longest_length(month); length >= shortest_length(month); --length) {
    for (const int first_weekday : all_weekdays) {
      if (holds(MonthShape{length, first_weekday})) return true;
    }
  }
  return false;
}

}  // namespace cronx
