#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <cronx/finding.hpp>
#include <cronx/job_options.hpp>
#include <cronx/schedule.hpp>

namespace cronx {

inline constexpr std::size_t max_crontab_line_bytes = std::size_t{128} << 10;
inline constexpr std::size_t max_crontab_bytes = std::size_t{64} << 20;
/// Of jobs, variables and `# cronx:` options together.
inline constexpr std::size_t max_crontab_entries = 250'000;

/// A `NAME = value` line.
struct Variable {
  std::string name;
  std::string value;
  bool operator==(const Variable&) const = default;
};

/// One line of a crontab that has a schedule.
struct Job {
  /// Its own zone is the line's `CRON_TZ`, if there is one.
  Schedule schedule;
  std::string expression;
  /// The command as it was written. It is empty in a list of expressions.
  std::string command{};
  /// The user column of a system crontab.
  std::string user{};
  /// The options in the `# cronx:` comments above it, which have been checked. cronie's
  /// `RANDOM_DELAY` is a `jitter` before them.
  std::vector<JobSetting> settings{};
  /// Counted from 1.
  std::size_t line = 1;
  /// How many of the crontab's variables stand above it.
  std::size_t variable_count = 0;
};

struct CrontabOptions {
  /// If the seed is empty, a job's seed is its `name=` setting, or else its command.
  ParseOptions expression{};
  /// Whether jobs have five fields and then a user column, as in /etc/crontab.
  bool system = false;
};

/// A crontab as cron reads it. Text in which no line has a command is a list of expressions.
/// Each line has the meaning that its dialect gives it, but how the file was saved makes no
/// difference. check_crontab() says what a cron daemon would refuse besides.
///
///     const auto crontab = cronx::Crontab::parse(text);
///     if (crontab.errors.empty())
///       for (const cronx::Job& job : crontab.jobs) use(job.schedule, cronx::shell_command(job));
struct Crontab {
  std::vector<Job> jobs;
  /// In the file's order. A later one replaces an earlier one of the same name.
  std::vector<Variable> variables;
  /// One for each line that could not be read.
  std::vector<Finding> errors;

  /// Faulty lines go to `errors`. It throws ParseError only for text that is no crontab at all:
  /// binary, UTF-16, or past a limit.
  [[nodiscard]] static Crontab parse(std::string_view text, const CrontabOptions& options = {});

  /// The variables that apply to `job`.
  [[nodiscard]] std::span<const Variable> variables_of(const Job& job) const {
    return std::span{variables}.first(job.variable_count);
  }
};

struct ShellCommand {
  std::string script;  ///< for `sh -c`
  std::string input;   ///< for its standard input
};

/// Splits a job's command as cron does: the first bare `%` starts the input, later ones are
/// newlines, and `\%` is `%`. In `supercronic` and `busybox` the command is all script.
[[nodiscard]] ShellCommand shell_command(const Job& job);

}  // namespace cronx
