#include <fmt/format.h>

#include <algorithm>

#include <cronx/check.hpp>

#include "commands/commands.hpp"
#include "core/text/text.hpp"
#include "input.hpp"
#include "options.hpp"
#include "output/output.hpp"
#include "render/findings.hpp"
#include "render/json.hpp"

namespace cronx::cli {
namespace {

constexpr Option files_option{file_option.name, file_option.value_name,
                              "Read crontabs; - is standard input", file_option.letter, true};
constexpr Option strict_option{"strict", "", "Exit with 1 on warnings too"};
constexpr Option ignore_option{"ignore", "CODE",
                               "Drop the findings with this code; may be repeated", '\0', true};

std::string as_json(const Finding& finding, const Source& source) {
  JsonMember fix{"fix", nullptr};
  if (!finding.fix.empty()) fix.value = finding.fix;
  return json_object({{"severity", std::string{name_of(finding.severity)}},
                      {"code", std::string{finding.code}},
                      {"message", finding.message},
                      {"file", source.name},
                      {"line", static_cast<std::int64_t>(finding.line)},
                      {"column", static_cast<std::int64_t>(finding.column())},
                      fix});
}

/// Returns the exit status.
int report_on(const Source& source, const Arguments& arguments, Output& output) {
  const auto ignored = arguments.values(ignore_option);
  const Severity mildest_failure =
      arguments.has(strict_option) ? Severity::warning : Severity::error;
  const bool json = arguments.has(json_option);
  int status = exit_done;
  bool silent = true;
  for (const Finding& finding : check_source(source, read_settings(arguments), current_time())) {
    if (std::find(ignored.begin(), ignored.end(), finding.code) != ignored.end()) continue;
    if (finding.severity <= mildest_failure) status = exit_answer_is_no;
    silent = false;
    output.line(json ? as_json(finding, source) : in_full(finding, source.name, output.style()));
  }
  if (silent && output.is_terminal() && !json) {
    const std::string_view name =
        source.kind == Source::Kind::expression ? source.text : source.name;
    output.line(fmt::format("{}: {}", printable(name),
                            output.style().paint(Tone::green, "nothing to report")));
  }
  output.flush();
  return status;
}

int run_check(const Arguments& arguments) {
  Output output{arguments};
  if (!arguments.has(files_option)) return report_on(find_source(arguments), arguments, output);

  given_zone(arguments);  // A bad zone is reported once, before any file is read.
  // In `-f /etc/cron.d/*` all but the first file arrive as operands.
  std::vector<std::string> paths{arguments.values(files_option).begin(),
                                 arguments.values(files_option).end()};
  paths.insert(paths.end(), arguments.operands().begin(), arguments.operands().end());
  int status = exit_done;
  for (const std::string& path : paths) {
    try {
      status = std::max(status, report_on(file_source(path, arguments), arguments, output));
    } catch (const Failure& failure) {
      tell(failure.what());
      status = failure.status();
    }
  }
  return status;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Find errors, and schedules that do not do what they seem to",
          .usages = {"[EXPR | -f FILE...] [options]"},
          .groups = {{"Findings", {strict_option, ignore_option}},
                     {"Input", {files_option, system_option, dialect_option, name_option}},
                     zone_options(),
                     {"Output", {json_option}}},
          .examples = {R"(cronx check "0 9 1-7 * MON")", "cronx check -f /etc/cron.d/*",
                       "cronx check -f deploy/crontab --strict --tz Europe/Berlin"},
          .run = run_check};
}

}  // namespace cronx::cli
