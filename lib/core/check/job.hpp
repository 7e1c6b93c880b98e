#pragma once

#include <vector>

#include <cronx/check.hpp>

#include "core/crontab/lines.hpp"

namespace cronx {

/// Where the parts of `job` stand in the line that it was read from.
Span expression_span(const Job& job, const Line& line);
Span command_span(const Job& job, const Line& line);

/// Adds the findings about a crontab line's command.
void check_job(const Job& job, const Line& line, const CrontabOptions& options,
               std::vector<Finding>& findings);

}  // namespace cronx
