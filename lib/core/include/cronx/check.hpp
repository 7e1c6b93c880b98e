#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

#include <cronx/crontab.hpp>
#include <cronx/finding.hpp>

namespace cronx {

struct CheckOptions {
  CrontabOptions reading{};
  /// For schedules with no zone of their own. See Schedule::zone_or().
  std::optional<Zone> zone{};
  /// Findings about the future count from here.
  std::chrono::sys_seconds now{};
};

/// Every error and warning for one expression. An ordinary schedule has none.
///
///     for (const auto& finding : cronx::check("*/7 * * * *", {.now = now}))
///       show(finding.code, finding.message, finding.fix);  // uneven-step ... @every 7m
std::vector<Finding> check(std::string_view expression, const CheckOptions& options);

/// Every finding for a crontab, by line. Throws ParseError where Crontab::parse() does.
std::vector<Finding> check_crontab(std::string_view text, const CheckOptions& options);

}  // namespace cronx
