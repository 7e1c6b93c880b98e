#pragma once

#include <vector>

#include <cronx/check.hpp>

#include "core/crontab/lines.hpp"

namespace cronx {

/// Adds the findings about a crontab line's command, and about what system cron would make of the
/// line.
void check_job(const Job& job, const Line& line, const CrontabOptions& options,
               std::vector<Finding>& findings);

}  // namespace cronx
