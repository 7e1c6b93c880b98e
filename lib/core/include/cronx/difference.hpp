#pragma once

#include <chrono>
#include <optional>

#include <cronx/schedule.hpp>

namespace cronx {

/// An instant at which only one of two schedules fires.
struct Difference {
  std::chrono::sys_seconds time;
  /// Whether it is the first schedule that fires then.
  bool first_fires;
  bool operator==(const Difference&) const = default;
};

/// The first difference strictly after `after`. An empty result means that the schedules agree for
/// ever. That answer is exact, since the calendar and every zone's rule repeat after 400 years.
///
///     const auto stepped = cronx::Schedule::parse("*/20 * * * *");
///     const auto listed = cronx::Schedule::parse("0,20,40 * * * *");
///     cronx::first_difference(stepped, listed, now, cronx::Zone::utc());  // std::nullopt
[[nodiscard]] std::optional<Difference> first_difference(const Schedule& first,
                                                         const Schedule& second,
                                                         std::chrono::sys_seconds after,
                                                         const Zone& zone);
template <typename Duration>
[[nodiscard]] std::optional<Difference> first_difference(const Schedule& first,
                                                         const Schedule& second,
                                                         std::chrono::sys_time<Duration> after,
                                                         const Zone& zone) {
  return first_difference(first, second, detail::floor_to_second(after), zone);
}

}  // namespace cronx
