#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include <cronx/convert.hpp>

#include "commands/commands.hpp"
#include "core/text/text.hpp"
#include "input.hpp"
#include "options.hpp"
#include "output/output.hpp"
#include "render/json.hpp"

namespace cronx::cli {
namespace {

/// The dialects, and one target that cronx can write but not read.
constexpr auto target_names = [] {
  std::array<std::string_view, dialect_names.size() + 1> names;
  std::ranges::copy(dialect_names, names.begin());
  names.back() = "systemd";
  return names;
}();

constexpr Option to_option{.name = "to",
                           .value_name = "TARGET",
                           .help = "The scheduler to write for",
                           .kind = ValueKind::choice,
                           .words = target_names,
                           .help_lists_words = true,
                           .required = true};

std::string converted_as_json(const std::string& expression, const Job& job, const Input& input) {
  if (!input.is_crontab()) return json_object({{"expression", expression}});
  return json_object({{"expression", expression},
                      {"line", static_cast<std::int64_t>(job.line)},
                      {"command", job.command}});
}

std::string converted_as_text(const std::string& expression, const Job& job, bool terminal) {
  if (job.command.empty()) return expression;
  return fmt::format("{}\t{}", expression, terminal ? printable(job.command) : job.command);
}

int run_convert(const Arguments& arguments) {
  const std::optional<Dialect> dialect = given_dialect(arguments, to_option);
  const bool json = arguments.has(json_option);
  const Input input = read_input(find_source(arguments), arguments);

  Output output{arguments};
  int status = exit_done;
  std::set<std::string> noted;  // Most lines of a crontab would repeat the same caveats.
  for (const Job& job : input.jobs()) {
    const Conversion conversion =
        dialect ? convert(job.schedule, *dialect) : convert_to_systemd(job.schedule);
    for (const std::string& expression : conversion.expressions) {
      output.line(json ? converted_as_json(expression, job, input)
                       : converted_as_text(expression, job, output.is_terminal()));
    }
    if (conversion.refusal.empty() && conversion.caveats.empty()) continue;
    output.flush();
    const std::string place =
        input.is_crontab() ? fmt::format("{}:{}: ", printable(input.name()), job.line) : "";
    for (const std::string& caveat : conversion.caveats) {
      if (noted.insert(caveat).second) print_diagnostic(fmt::format("{}note: {}", place, caveat));
    }
    if (conversion.refusal.empty()) continue;
    print_diagnostic(fmt::format("{}cannot convert: {}", place, conversion.refusal));
    status = exit_answer_is_no;
  }
  output.flush();
  return status;
}

}  // namespace

Command convert_command() {
  return {.name = "convert",
          .summary = "Rewrite a schedule for another scheduler, exactly or not at all",
          .usages = {"[EXPR | -f FILE] --to TARGET [options]"},
          .groups = {{"Target", {to_option}}, input_options(), {"Output", {json_option}}},
          .examples = {R"(cronx convert "30 9 * * 1-5" --to quartz)",
                       R"(cronx convert "0 0 13 * 5" --dialect node-cron --to cron)",
                       R"(cronx convert "0 18 LW * *" --to systemd)"},
          .run = run_convert};
}

}  // namespace cronx::cli
