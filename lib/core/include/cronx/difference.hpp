#pragma once

#include <chrono>
#include <optional>

#include <cronx/schedule.hpp>

namespace cronx {

struct Difference {
  std::chrono::sys_seconds time;
  /// Whether it is the first schedule that fires then. The other does not.
  bool first_fires;
  bool operator==(const Difference&) const = default;
};

/// The first instant after `after` at which only one of two schedules fires. Nothing means that
/// they agree for ever: the answer is exact, since the calendar and every zone's rule repeat after
/// 400 years.
std::optional<Difference> first_difference(const Schedule& first, const Schedule& second,
                                           std::chrono::sys_seconds after, const Zone& zone);

}  // namespace cronx
