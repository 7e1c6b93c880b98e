#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <cronx/english.hpp>

#include "commands/commands.hpp"
#include "core/text/text.hpp"
#include "help.hpp"
#include "options.hpp"
#include "output/output.hpp"
#include "parser.hpp"
#include "render/findings.hpp"
#include "system/about.hpp"

namespace cronx::cli {
namespace {

/// A further line for an error, if the operand that was taken for an expression is a phrase.
std::string advice_on_phrase(const ParseError& error, const Arguments& arguments) {
  if (!std::ranges::contains(arguments.operands(), error.text())) return {};
  if (!try_make(error.text())) return {};
  return fmt::format("\n  this is English; for its expression, try: cronx make \"{}\"",
                     printable(error.text()));
}

int execute(const Command& command, const Arguments& arguments) {
  try {
    return command.run(arguments);
  } catch (const ParseError& error) {
    throw Failure{in_full(error, style_for(STDERR_FILENO, arguments)) +
                  advice_on_phrase(error, arguments)};
  }
}

int dispatch(std::span<const std::string> words) {
  const std::vector<Command> commands = all_commands();
  const auto [action, command, arguments] = parse_command_line(commands, words);
  switch (action) {
    case Invocation::Action::run: return execute(*command, arguments);
    case Invocation::Action::help:
      print(command != nullptr ? help_for(*command) : overview(commands));
      return exit_done;
    case Invocation::Action::version:
      print("cronx " CRONX_VERSION "\n" + sys::describe_build());
      return exit_done;
  }
  std::unreachable();
}

}  // namespace
}  // namespace cronx::cli

int main(int argc, char** argv) {
  try {
    return cronx::cli::dispatch(std::vector<std::string>(argv + std::min(argc, 1), argv + argc));
  } catch (const cronx::Failure& failure) {
    cronx::cli::print_diagnostic(failure.what());
    return failure.status();
  } catch (const std::bad_alloc&) {
    cronx::cli::print_diagnostic("out of memory");
  } catch (const std::exception& error) {
    cronx::cli::print_diagnostic(cronx::printable(error.what()));
  }
  return cronx::exit_bad_input;
}
