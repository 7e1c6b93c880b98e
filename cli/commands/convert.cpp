#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <cronx/convert.hpp>

#include "commands/commands.hpp"
#include "core/crontab/command.hpp"
#include "core/text/text.hpp"
#include "input.hpp"
#include "options.hpp"
#include "output/output.hpp"
#include "render/json.hpp"

namespace cronx::cli {
namespace {

constexpr Option to_option{.name = "to",
                           .value_name = "TARGET",
                           .help = "The scheduler to write for",
                           .kind = ValueKind::choice,
                           .words = dialect_names,
                           .help_lists_words = true,
                           .required = true};

/// Prints each job for one target, and what stands in the way.
class Converter {
public:
  Converter(const Input& input, const Arguments& arguments)
      : input_(input),
        dialect_(given_dialect(arguments, to_option).value_or(Dialect::cron)),
        json_(arguments.has(json_option)),
        options_{given_zone(arguments), current_time()},
        output_(arguments) {}

  /// Returns the exit status.
  int print_all() {
    bool is_whole = !std::ranges::contains(input_.notices(), Severity::error, &Finding::severity);
    for (const Job& job : input_.jobs()) is_whole &= print(job);
    output_.flush();
    return is_whole ? exit_done : exit_answer_is_no;
  }

private:
  /// Returns false if the job was refused.
  bool print(const Job& job) {
    const Conversion conversion = convert(job.schedule, dialect_, options_);
    if (!conversion.refusal.empty()) return refuse(job, conversion.refusal);
    const auto command = dialect_ == Dialect::systemd ? job.command : command_for(job, dialect_);
    if (!command) return refuse(job, command.error());

    for (const std::string& expression : conversion.expressions)
      output_.line(json_ ? as_json(expression, *command, job) : as_text(expression, *command));
    for (const std::string& caveat : conversion.caveats) remark(job, "note: " + caveat);
    if (!conversion.default_zone_caveat.empty() && !std::exchange(has_noted_default_zone_, true))
      remark(job, "note: " + conversion.default_zone_caveat);
    return true;
  }

  bool refuse(const Job& job, std::string_view reason) {
    remark(job, fmt::format("cannot convert: {}", reason));
    return false;
  }

  void remark(const Job& job, const std::string& message) {
    output_.flush();
    print_diagnostic(input_.is_crontab()
                         ? fmt::format("{}:{}: {}", printable(input_.name()), job.line, message)
                         : message);
  }

  std::string as_json(const std::string& expression, const std::string& command,
                      const Job& job) const {
    if (!input_.is_crontab()) return json_object({{"expression", expression}});
    return json_object({{"expression", expression},
                        {"line", static_cast<std::int64_t>(job.line)},
                        {"command", command}});
  }

  std::string as_text(const std::string& expression, const std::string& command) const {
    if (command.empty()) return expression;
    return fmt::format("{}\t{}", expression, output_.is_terminal() ? printable(command) : command);
  }

  const Input& input_;
  Dialect dialect_;
  bool json_;
  ConvertOptions options_;
  Output output_;
  bool has_noted_default_zone_ = false;
};

int run_convert(const Arguments& arguments) {
  const Input input = read_input(find_source(arguments), arguments);
  return Converter{input, arguments}.print_all();
}

}  // namespace

Command convert_command() {
  return {.name = "convert",
          .summary = "Rewrite a schedule for another scheduler, exactly or not at all",
          .usages = {"[EXPR | -f FILE] --to TARGET [options]"},
          .groups = {{"Target", {to_option}},
                     {"Input", {file_option, system_option, dialect_option, name_option}},
                     {"Time zone", {zone_option}},
                     {"Output", {json_option}}},
          .examples = {R"(cronx convert "30 9 * * 1-5" --to quartz)",
                       R"(cronx convert "0 0 13 * 5" --dialect node-cron --to cron)",
                       R"(cronx convert "0 18 LW * *" --to systemd)"},
          .run = run_convert};
}

}  // namespace cronx::cli
