#pragma once

// Whether a crontab's line is a job, and where its schedule ends and its command begins.

#include <optional>
#include <string_view>

#include <cronx/crontab.hpp>

namespace cronx {

/// Whether a line, which has no blanks at its ends, is neither blank nor a comment.
constexpr bool is_active(std::string_view line) { return !line.empty() && !line.starts_with('#'); }

/// A `NAME = value` line.
struct Assignment {
  std::string_view name;
  std::string_view value;
  /// The value with its quotes.
  std::string_view written_value;
};

/// Nothing for a job, even one that holds `=` or begins with a zone.
std::optional<Assignment> assignment_in(std::string_view line);

/// Views into the line.
struct JobLine {
  Schedule schedule;
  std::string_view expression;
  std::string_view user{};
  std::string_view command{};
};

/// `line` has no blanks at its ends. With no seed in `options`, the command is the seed.
std::optional<JobLine> read_job_line(std::string_view line, const CrontabOptions& options);

/// What follows the `#` signs of a comment.
std::string_view uncommented(std::string_view line);

/// Whether the text of a comment, after its `#` signs, is a job and not prose or a column heading.
bool is_disabled_job(std::string_view text, const CrontabOptions& options);

/// Why read_job_line() gave nothing. The error's text is the whole line.
ParseError diagnose_job_line(std::string_view line, const CrontabOptions& options);

}  // namespace cronx
