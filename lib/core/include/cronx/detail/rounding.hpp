#pragma once

// Support for the functions that take any sys_time. It is no part of the interface.

#include <chrono>

namespace cronx::detail {

/// A time further than this from 1970, such as `sys_days::max()`, is brought back to this distance,
/// so that its conversion to seconds cannot overflow.
inline constexpr std::chrono::seconds time_limit = std::chrono::years{30'000};

/// The last whole second at or before `time`.
template <typename Duration>
[[nodiscard]] constexpr std::chrono::sys_seconds floor_to_second(
    std::chrono::sys_time<Duration> time) {
  const std::chrono::duration<double> approximate = time.time_since_epoch();
  if (approximate < -time_limit) return std::chrono::sys_seconds{-time_limit};
  if (approximate < time_limit) return std::chrono::floor<std::chrono::seconds>(time);
  return std::chrono::sys_seconds{time_limit};
}

/// The first whole second at or after `time`.
template <typename Duration>
[[nodiscard]] constexpr std::chrono::sys_seconds ceil_to_second(
    std::chrono::sys_time<Duration> time) {
  const std::chrono::duration<double> approximate = time.time_since_epoch();
  if (approximate > time_limit) return std::chrono::sys_seconds{time_limit};
  if (approximate > -time_limit) return std::chrono::ceil<std::chrono::seconds>(time);
  return std::chrono::sys_seconds{-time_limit};
}

}  // namespace cronx::detail
