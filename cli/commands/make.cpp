#include <fmt/format.h>

#include <algorithm>

#include <cronx/english.hpp>

#include "commands/commands.hpp"
#include "options.hpp"
#include "output/output.hpp"
#include "render/json.hpp"

namespace cronx::cli {
namespace {

std::string phrase_of(const Arguments& arguments) {
  if (arguments.operands().empty())
    throw Failure{"make needs a phrase, such as: cronx make \"every weekday at 9:30am\""};
  std::string phrase;
  for (const std::string& word : arguments.operands()) phrase += (phrase.empty() ? "" : " ") + word;
  return phrase;
}

int run_make(const Arguments& arguments) {
  const std::vector<std::string> expressions = make(phrase_of(arguments));
  std::size_t width = 0;
  for (const std::string& expression : expressions) width = std::max(width, expression.size());

  Output output{arguments};
  for (const std::string& expression : expressions) {
    const auto meaning = [&] { return explain(Schedule::parse(expression)); };
    if (arguments.has(json_option)) {
      output.line(json_object({{"expression", expression}, {"description", meaning()}}));
    } else if (output.is_terminal()) {
      output.line(output.style().paint(Tone::bold, expression) +
                  std::string(width - expression.size() + 3, ' ') +
                  output.style().paint(Tone::dim, meaning()));
    } else {
      output.line(expression);
    }
  }
  output.flush();
  if (output.is_terminal() && !arguments.has(json_option) && expressions.size() > 1)
    print_diagnostic(
        fmt::format("that takes {} lines, which never fire together", expressions.size()));
  return exit_done;
}

}  // namespace

Command make_command() {
  return {.name = "make",
          .summary = "Turn English into an expression",
          .usages = {"PHRASE... [options]"},
          .groups = {{"Output", {json_option}}},
          .examples = {"cronx make \"every weekday at 9:30am\"",
                       "cronx make last Friday of the month at 6pm",
                       "cronx make \"every 15 minutes from 9:00 to 16:45 on weekdays\""},
          .run = run_make};
}

}  // namespace cronx::cli
