#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include <cronx/zone.hpp>

namespace cronx {

/// A strftime pattern, for times in any zone.
class TimePattern {
public:
  explicit TimePattern(std::string_view pattern);
  void append(std::string& out, std::chrono::sys_seconds time, const Zone& zone) const;

private:
  /// The pattern, split at each %s, which strftime would work out in the system's zone.
  std::vector<std::string> pieces_;
};

/// Such as `Sun 2027-01-03 06:00:00 IST`.
[[nodiscard]] std::string human_time(std::chrono::sys_seconds time, const Zone& zone);

/// Such as `in 3 hours 5 minutes` or `2 days ago`.
[[nodiscard]] std::string relative_time(std::chrono::sys_seconds time,
                                        std::chrono::sys_seconds now);

}  // namespace cronx
