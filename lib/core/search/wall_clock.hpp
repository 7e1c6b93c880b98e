#pragma once

// The calendar search, which knows nothing of zones. Each field is a bit mask, so the nearest
// matching value is a shift and a count of zeros. The direction is a template parameter, so that
// next and prev share the code.

#include <algorithm>
#include <chrono>

#include <cronx/fields.hpp>

#include "core/search/month.hpp"

namespace cronx {

enum class Direction { backward = -1, forward = 1 };

template <Direction direction>
class WallClockSearch {
public:
  explicit WallClockSearch(const Fields& fields) : fields_(fields) {}

  /// The nearest matching time, `from` included. If there is none, it returns a time far beyond
  /// that end of the calendar, which callers can compare like any other. GCC would pass a
  /// std::optional through memory, and that doubles the cost of a search.
  std::chrono::local_seconds nearest(std::chrono::local_seconds from) const {
    const auto midnight = std::chrono::floor<std::chrono::days>(from);
    const int today = static_cast<int>(midnight.time_since_epoch().count());
    const int time_today = time_of_day(static_cast<unsigned>((from - midnight).count()));

    const int day = nearest_day(time_today == none ? today + step : today);
    const int time = day == today ? time_today : first_time_in(first_met(fields_.hours));
    return std::chrono::local_days{std::chrono::days{day}} + std::chrono::seconds{time};
  }

private:
  static constexpr int step = static_cast<int>(direction);
  static constexpr bool forward = direction == Direction::forward;
  static constexpr int none = -1;
  /// A day far beyond the calendar in the direction of travel.
  static constexpr int never = step * 1'000'000'000;
  static constexpr int final_year = 9999;

  /// The first value met in the direction of travel.
  static int first_met(ValueSet set) { return forward ? set.first() : set.last(); }

  /// The members from `value` onward. `value` may be one step outside the field.
  static ValueSet onward(ValueSet set, int value) {
    return ValueSet::from_bits(forward ? set.bits() >> value << value
                                       : set.bits() & ((std::uint64_t{1} << (value + 1)) - 1));
  }

  /// The first matching time met within `hour`, in seconds from midnight.
  int first_time_in(int hour) const {
    return hour * 3600 + first_met(fields_.minutes) * 60 + first_met(fields_.seconds);
  }

  /// The nearest matching time on the same day, or `none`. Both count seconds from midnight.
  int time_of_day(unsigned from) const {
    const auto hour = static_cast<int>(from / 3600);
    const auto minute = static_cast<int>(from / 60 % 60);
    if (fields_.hours.contains(hour)) {
      const ValueSet seconds = onward(fields_.seconds, static_cast<int>(from % 60));
      if (!seconds.empty() && fields_.minutes.contains(minute))
        return hour * 3600 + minute * 60 + first_met(seconds);
      const ValueSet minutes = onward(fields_.minutes, minute + step);
      if (!minutes.empty())
        return hour * 3600 + first_met(minutes) * 60 + first_met(fields_.seconds);
    }
    const ValueSet hours = onward(fields_.hours, hour + step);
    return hours.empty() ? none : first_time_in(first_met(hours));
  }

  /// The nearest matching day, or `never`. Both count days from 1970-01-01.
  int nearest_day(int from) const {
    const bool every_year = fields_.years.is_every_year();
    if (every_year && fields_.months == all_months && fields_.days.is_every_day() &&
        fields_.weekdays.is_every_day() && from < first_day_of(final_year + 1, 1)) {
      return from;
    }

    const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{from}}};
    const auto from_year = static_cast<int>(date.year());
    const auto from_month = static_cast<int>(static_cast<unsigned>(date.month()));
    const auto from_day = static_cast<int>(static_cast<unsigned>(date.day()));
    // West of Greenwich, the first hours of 1970 have a local date in 1969.
    const int first_year = every_year ? Years::min - 1 : Years::min;
    const int last_year = every_year ? final_year : Years::max;

    int years_without_match = 0;
    for (int year = forward ? std::max(from_year, first_year) : std::min(from_year, last_year);
         year >= first_year && year <= last_year; year += step) {
      if (!every_year && !fields_.years.contains(year)) continue;
      ValueSet months = year == from_year ? onward(fields_.months, from_month) : fields_.months;
      for (; !months.empty(); months = onward(months, first_met(months) + step)) {
        const int month = first_met(months);
        const int first_day = first_day_of(year, month);
        ValueSet days = fields_.days_in({length_of(year, month), weekday_of(first_day)});
        if (year == from_year && month == from_month) days = onward(days, from_day);
        if (!days.empty()) return first_day + first_met(days) - 1;
      }
      // This stops the search for a date such as February 30. The test is slow, so it waits until
      // two years have gone by with no match.
      if (++years_without_match == 2 && !fields_.can_fire()) break;
    }
    return never;
  }

  const Fields& fields_;
};

}  // namespace cronx
