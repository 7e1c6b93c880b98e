#include <fmt/format.h>
#include <unistd.h>

#include <cronx/time.hpp>

#include "commands/commands.hpp"
#include "options.hpp"
#include "runner/runner.hpp"

namespace cronx::cli {
namespace {

constexpr Option watch_option{"watch", "", "Reload the crontab when it changes"};
constexpr Option grace_option{"grace", "DURATION",
                              "After TERM, stop jobs that take longer (default: no limit)"};
constexpr Option quiet_option{"quiet", "", "Log failures only", 'q'};
constexpr Option raw_option{"raw", "", "Do not label a crontab's output by job"};

std::optional<std::chrono::milliseconds> grace_of(const Arguments& arguments) {
  const auto text = arguments.value(grace_option);
  try {
    return text ? std::optional{parse_duration(*text)} : std::nullopt;
  } catch (const ParseError& error) {
    throw ParseError{fmt::format("grace: {}", error.what()), error.text(), error.span(),
                     error.fix()};
  }
}

int run(const Arguments& arguments) {
  fill_standard_descriptors();
  const JobSource source{arguments};
  Runner runner{source,
                {.log = {.json = arguments.has(json_option),
                         .quiet = arguments.has(quiet_option),
                         .style = style_for(STDERR_FILENO, arguments)},
                 .grace = grace_of(arguments),
                 .raw = arguments.has(raw_option),
                 .watch = arguments.has(watch_option),
                 .out_style = style_for(STDOUT_FILENO, arguments),
                 .store = store_location(arguments)}};
  return runner.run();
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .summary = "Run a command, or a crontab's jobs, on schedule",
      .usages = {"EXPR [options] -- COMMAND [ARG...]", "-f FILE [options]"},
      .groups = {{"Input", {file_option, system_option, dialect_option, watch_option}},
                 zone_options(),
                 {"Each job (with -f, the defaults that \"# cronx:\" comments override)",
                  job_flags()},
                 {"Runner", {store_option, grace_option}},
                 {"Output", {quiet_option, json_option, raw_option}}},
      .examples = {"cronx run '*/10 * * * *' -- ./sync.sh --all",
                   "cronx run '0 6 * * *' --tz Asia/Kolkata --retries 3 -- ./report.sh",
                   "cronx run @hourly --name backup --store redis://localhost -- ./backup.sh",
                   "cronx run -f crontab --watch"},
      .run = run,
      .takes_program = true,
  };
}

}  // namespace cronx::cli
