#pragma once

#include <span>
#include <string>

#include "command.hpp"

namespace cronx::cli {

/// The text of `cronx --help`.
std::string overview(std::span<const Command> commands);
/// The text of `cronx COMMAND --help`.
std::string help_for(const Command& command);

}  // namespace cronx::cli
