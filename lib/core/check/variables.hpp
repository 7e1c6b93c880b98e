#pragma once

#include <string_view>
#include <vector>

#include <cronx/check.hpp>

#include "core/crontab/job_line.hpp"
#include "core/crontab/lines.hpp"

namespace cronx {

/// Adds the findings about a value that a shell would read differently from cron.
void check_value(const Assignment& variable, const Line& line, Dialect dialect,
                 std::vector<Finding>& findings);

/// Adds a finding if the variable looks as if it moved the times of the jobs below it, and does
/// not. `zone` is the one that the first of those jobs runs in.
void check_effect_on_times(const Assignment& variable, const Line& line, Dialect dialect,
                           const Zone& zone, std::vector<Finding>& findings);

}  // namespace cronx
