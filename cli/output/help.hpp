#pragma once

#include <span>
#include <string>

#include "command.hpp"

namespace cronx::cli {

std::string overview(std::span<const Command> commands);
std::string help_for(const Command& command);

}  // namespace cronx::cli
