#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/zone/transition.hpp"

namespace cronx {

/// A rule such as `EST5EDT,M3.2.0,M11.1.0`, from `TZ` or a zone file's last line (RFC 8536,
/// section 3.3). date ignores that line, and its own reader refuses the rules of Nuuk, Jerusalem
/// and Gaza.
struct PosixRule {
  /// The day and wall-clock time of a yearly change.
  struct Change {
    enum class Form { month_week_day, day_without_leap, day_from_zero };

    Form form = Form::month_week_day;
    int month = 1;
    int week = 1;  ///< 5 is the last
    int day = 0;
    std::chrono::seconds time = std::chrono::hours{2};
  };

  ClockSetting standard;
  std::optional<ClockSetting> daylight;
  Change start{.month = 3,
               .week = 2};  // As in the C library, a rule with no dates has those of the US.
  Change end{.month = 11, .week = 1};

  static std::optional<PosixRule> parse(std::string_view text);

  /// The changes of those years, in order.
  std::vector<Transition> transitions(std::chrono::year first, std::chrono::year last) const;
};

}  // namespace cronx
