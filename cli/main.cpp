#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include <cronx/english.hpp>

#include "commands/commands.hpp"
#include "core/text/text.hpp"
#include "options.hpp"
#include "output/help.hpp"
#include "output/output.hpp"
#include "render/findings.hpp"

namespace cronx::cli {
namespace {

const Command& command_named(std::string_view name, std::span<const Command> commands) {
  if (name.starts_with('-'))
    name = name.substr(0, name.find('='));  // The value may hold a password.
  std::vector<std::string_view> names{"--help", "--version"};
  for (const Command& command : commands) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  const auto meant = closest(name, names);
  const std::string advice = meant ? fmt::format("did you mean {}?", *meant)
                             : Schedule::try_parse(name)
                                 ? fmt::format("try: cronx explain \"{}\"", printable(name))
                             : name.starts_with('-') ? "options go after the command"
                                                     : "see cronx --help";
  throw Failure{fmt::format("unknown command \"{}\"; {}", printable(name), advice)};
}

/// A further line for an error, if the text that was taken for an expression is a phrase.
std::string as_phrase(const ParseError& error, const Arguments& arguments) {
  if (std::ranges::count(arguments.operands(), error.text()) == 0) return {};
  try {
    make(error.text());
  } catch (const ParseError&) {
    return {};
  }
  return fmt::format("\n  this is English; for its expression, try: cronx make \"{}\"",
                     printable(error.text()));
}

int run(const Command& command, const Arguments& arguments) {
  if (arguments.has(help_option)) {
    print(help_for(command));
    return exit_done;
  }
  try {
    return command.run(arguments);
  } catch (const ParseError& error) {
    throw Failure{in_full(error, style_for(STDERR_FILENO, arguments)) +
                  as_phrase(error, arguments)};
  }
}

int dispatch(std::span<const std::string> words) {
  const std::vector<Command> commands = all_commands();
  if (words.empty()) throw Failure{"no command was given\n\n" + overview(commands)};
  if (words[0] == "--version" || words[0] == "-V") {
    print("cronx " CRONX_VERSION "\n");
  } else if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    print(words.size() > 1 ? help_for(command_named(words[1], commands)) : overview(commands));
  } else {
    const Command& command = command_named(words[0], commands);
    return run(command, Arguments{command, words.subspan(1)});
  }
  return exit_done;
}

}  // namespace
}  // namespace cronx::cli

int main(int argc, char** argv) {
  try {
    return cronx::cli::dispatch(std::vector<std::string>(argv + std::min(argc, 1), argv + argc));
  } catch (const cronx::Failure& failure) {
    cronx::cli::tell(failure.what());
    return failure.status();
  } catch (const std::bad_alloc&) {
    cronx::cli::tell("out of memory");
  } catch (const std::exception& error) {
    cronx::cli::tell(cronx::printable(error.what()));
  }
  return cronx::exit_bad_input;
}
