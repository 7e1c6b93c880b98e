#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <cronx/finding.hpp>

#include "commands/commands.hpp"
#include "core/text/text.hpp"
#include "input.hpp"
#include "options.hpp"
#include "output/output.hpp"
#include "render/findings.hpp"
#include "render/json.hpp"

namespace cronx::cli {
namespace {

constexpr Option files_option{.name = file_option.name,
                              .value_name = file_option.value_name,
                              .help = "Read crontabs; - is standard input",
                              .letter = file_option.letter,
                              .kind = ValueKind::file,
                              .repeatable = true};
constexpr Option strict_option{"strict", "", "Exit with 1 on warnings too"};
constexpr Option ignore_option{.name = "ignore",
                               .value_name = "CODE",
                               .help = "Drop the findings with this code; may be repeated",
                               .kind = ValueKind::choice,
                               .words = finding_codes,
                               .repeatable = true};

struct CheckSettings {
  ReadSettings reading;
  std::span<const std::string> ignored_codes;
  bool strict;
  bool json;

  [[nodiscard]] bool fails_on(Severity severity) const {
    return severity == Severity::error || (strict && severity == Severity::warning);
  }
};

std::string finding_as_json(const Finding& finding, const Source& source) {
  return json_object({{"severity", std::string{name_of(finding.severity)}},
                      {"code", std::string{finding.code}},
                      {"message", finding.message},
                      {"file", source.name},
                      {"line", static_cast<std::int64_t>(finding.line)},
                      {"column", static_cast<std::int64_t>(finding.column())},
                      {"fix", finding.fix.empty() ? JsonValue{nullptr} : finding.fix}});
}

/// Returns the exit status.
int report_on(const Source& source, const CheckSettings& settings, Output& output) {
  std::vector<Finding> findings = check_source(source, settings.reading, current_time());
  std::erase_if(findings, [&](const Finding& finding) {
    return std::ranges::contains(settings.ignored_codes, finding.code);
  });

  int status = exit_done;
  for (const Finding& finding : findings) {
    if (settings.fails_on(finding.severity)) status = exit_answer_is_no;
    output.line(settings.json ? finding_as_json(finding, source)
                              : in_full(finding, source.name, output.style()));
  }
  if (findings.empty() && output.is_terminal() && !settings.json) {
    const std::string_view name =
        source.kind == Source::Kind::expression ? source.text : source.name;
    output.line(fmt::format("{}: {}", printable(name),
                            output.style().paint(Tone::green, "nothing to report")));
  }
  output.flush();
  return status;
}

int run_check(const Arguments& arguments) {
  const CheckSettings settings{.reading = read_settings(arguments),
                               .ignored_codes = arguments.values(ignore_option),
                               .strict = arguments.has(strict_option),
                               .json = arguments.has(json_option)};
  Output output{arguments};
  if (!arguments.has(files_option)) return report_on(find_source(arguments), settings, output);

  // In `-f /etc/cron.d/*` all but the first file arrive as operands.
  std::vector<std::string> paths{std::from_range, arguments.values(files_option)};
  paths.append_range(arguments.operands());
  int status = exit_done;
  for (const std::string& path : paths) {
    try {
      status = std::max(status, report_on(file_source(path, arguments), settings, output));
    } catch (const Failure& failure) {
      print_diagnostic(failure.what());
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
