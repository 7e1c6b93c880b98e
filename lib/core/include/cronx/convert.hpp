#pragma once

#include <string>
#include <vector>

#include <cronx/schedule.hpp>

namespace cronx {

/// Exact or refused, never approximate.
struct Conversion {
  /// Together they have the schedule's times in UTC. Empty if it was refused.
  std::vector<std::string> expressions{};
  /// What the target cannot express.
  std::string refusal{};
  /// Where the target will still act differently, as at daylight saving.
  std::vector<std::string> caveats{};
};

///     cronx::convert(cronx::Schedule::parse("30 9 * * 1-5"), cronx::Dialect::quartz);  // 0 30 9 ?
///     * MON-FRI
Conversion convert(const Schedule& schedule, Dialect target);

/// Values for a systemd timer's `OnCalendar=`.
Conversion convert_to_systemd(const Schedule& schedule);

}  // namespace cronx
