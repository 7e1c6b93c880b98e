#pragma once

#include <chrono>
#include <string>

namespace cronx {

/// No clock is further from UTC than this, in a zone file or in a POSIX rule.
inline constexpr std::chrono::seconds widest_offset = std::chrono::hours{26};

/// No change of the clock moves it further than this.
inline constexpr std::chrono::seconds widest_jump = 2 * widest_offset;

/// The ends of a period that has none. They are far from the limits of the type, so that adding an
/// offset to them cannot overflow.
inline constexpr std::chrono::sys_seconds distant_past{std::chrono::seconds{-(1LL << 48)}};
inline constexpr std::chrono::sys_seconds distant_future{std::chrono::seconds{1LL << 48}};

/// How a zone's clocks are set.
struct ClockSetting {
  std::chrono::seconds offset{};
  std::string abbreviation{};
};

struct Transition {
  std::chrono::sys_seconds at;
  ClockSetting setting;
};

}  // namespace cronx
