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
  /// Findings about the future count from here. The default is the present.
  std::optional<std::chrono::sys_seconds> now{};
};

/// Every error and warning for one expression, from left to right. An ordinary schedule has none,
/// and an expression that cannot be read has one, with the code `syntax`.
///
///     for (const cronx::Finding& finding : cronx::check("*/7 * * * *")) {
///       finding.code;  // uneven-step
///       finding.fix;   // @every 7m
///     }
[[nodiscard]] std::vector<Finding> check(std::string_view expression,
                                         const CheckOptions& options = {});

/// Every finding for a crontab, by line. In `vixie`, `cronie` and `busybox`, whatever that daemon
/// would refuse or ignore is an error. Throws ParseError where Crontab::parse() does, and past
/// 256 MiB of findings.
///
///     const auto findings = cronx::check_crontab("0 9 * * * date +%F\n");
///     findings[0].code;  // percent
///     findings[0].fix;   // 0 9 * * * date +\%F
[[nodiscard]] std::vector<Finding> check_crontab(std::string_view text,
                                                 const CheckOptions& options = {});

}  // namespace cronx
