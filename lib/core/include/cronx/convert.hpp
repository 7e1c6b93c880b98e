#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <cronx/schedule.hpp>

namespace cronx {

/// A schedule written for another scheduler. A conversion is exact or is refused, and is never
/// approximate.
struct Conversion {
  /// Together they have the schedule's times in UTC. Empty if it was refused.
  std::vector<std::string> expressions{};
  /// What the target cannot express. Empty unless the conversion was refused.
  std::string refusal{};
  /// Where the target will still treat this schedule differently, as at daylight saving.
  std::vector<std::string> caveats{};
  /// Empty unless the schedule has no zone of its own, and the two schedulers assume different
  /// ones.
  std::string default_zone_caveat{};
};

/// Where and when the schedule runs, which decides whether daylight saving affects it.
struct ConvertOptions {
  /// See Schedule::zone_or().
  std::optional<Zone> zone{};
  /// The default is the present.
  std::optional<std::chrono::sys_seconds> now{};
};

/// Writes `schedule` in the `target` dialect, in several expressions if one cannot say it.
///
///     const auto weekdays = cronx::Schedule::parse("30 9 * * 1-5");
///     cronx::convert(weekdays, cronx::Dialect::quartz).expressions;  // {"0 30 9 ? * MON-FRI"}
[[nodiscard]] Conversion convert(const Schedule& schedule, Dialect target,
                                 const ConvertOptions& options = {});

/// Writes `schedule` as values for a systemd timer's `OnCalendar=`.
///
///     cronx::convert_to_systemd(weekdays).expressions;  // {"Mon..Fri *-*-* 09:30:00"}
[[nodiscard]] Conversion convert_to_systemd(const Schedule& schedule,
                                            const ConvertOptions& options = {});

}  // namespace cronx
