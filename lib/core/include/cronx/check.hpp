#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

#include <cronx/crontab.hpp>
#include <cronx/finding.hpp>

namespace cronx {

struct CheckOptions {
  /// How the text is read. check() uses only `reading.expression`.
  CrontabOptions reading{};
  /// The zone for schedules with no zone of their own. See Schedule::zone_or().
  std::optional<Zone> zone{};
  /// Findings about the future count from here.
  std::chrono::sys_seconds now{};
};

/// Every error and warning for one expression, from left to right. An ordinary schedule has none,
/// and an expression that cannot be read has one, with the code `syntax`.
///
///     for (const cronx::Finding& finding : cronx::check("*/7 * * * *", {.now = now})) {
///       finding.code;  // uneven-step
///       finding.fix;   // @every 7m
///     }
[[nodiscard]] std::vector<Finding> check(std::string_view expression, const CheckOptions& options);

/// Every finding for a crontab, by line. Throws ParseError where Crontab::parse() does.
///
///     const auto findings = cronx::check_crontab("0 9 * * * date +%F\n", {.now = now});
///     findings[0].code;  // percent
///     findings[0].fix;   // 0 9 * * * date +\%F
[[nodiscard]] std::vector<Finding> check_crontab(std::string_view text,
                                                 const CheckOptions& options);

}  // namespace cronx
