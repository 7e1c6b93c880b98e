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
    enum class Form {
      month_week_day,    ///< `M3.2.0` is the second Sunday of March.
      day_without_leap,  ///< `J60` is March 1 in every year.
      day_from_zero,     ///< `59` is February 29 in a leap year.
    };

    Form form = Form::month_week_day;
    int month = 1;
    int week = 1;  ///< 5 is the last
    int day = 0;
    std::chrono::seconds time = std::chrono::hours{2};
  };

  ClockSetting standard;
  std::optional<ClockSetting> daylight;
  /// As in the C library, a rule with no dates has those of the United States.
  Change start{.month = 3, .week = 2};
  Change end{.month = 11, .week = 1};

  static std::optional<PosixRule> parse(std::string_view text);

  /// It refers to a setting of the rule, because a table takes some 800 of them.
  struct Switch {
    std::chrono::sys_seconds at;
    const ClockSetting* setting;
  };

  /// The changes of those years, in order.
  std::vector<Switch> switches(std::chrono::year first, std::chrono::year last) const;
};

}  // namespace cronx
