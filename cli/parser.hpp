#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "arguments.hpp"
#include "command.hpp"

namespace cronx::cli {

/// What a command line asks for.
struct Invocation {
  enum class Action : std::uint8_t { run, help, version };

  Action action = Action::run;
  /// Null for the version, and for the help of the whole program.
  const Command* command = nullptr;
  Arguments arguments{};
};

/// `words` are those after the program's name. Throws Failure.
Invocation parse_command_line(std::span<const Command> commands,
                              std::span<const std::string> words);

}  // namespace cronx::cli
