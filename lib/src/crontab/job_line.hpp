#pragma once

// Where a crontab line's schedule ends and its command begins.

#include <optional>
#include <string_view>

#include <cronx/crontab.hpp>

namespace cronx {

/// Views into the line.
struct JobLine {
  Schedule schedule;
  std::string_view expression;
  std::string_view user{};
  std::string_view command{};
};

/// `line` has no blanks at its ends. With no seed in `options`, the command is the seed.
std::optional<JobLine> read_job_line(std::string_view line, const CrontabOptions& options);

/// Why read_job_line() gave nothing. The error's text is the whole line.
ParseError diagnose_job_line(std::string_view line, const CrontabOptions& options);

}  // namespace cronx
