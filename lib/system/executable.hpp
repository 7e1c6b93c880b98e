#pragma once

#include <string>

namespace cronx::sys {

/// Throws Failure, with exit_not_found or exit_cannot_execute, if it is plain that the program
/// could not be started.
void require_executable(const std::string& name);

}  // namespace cronx::sys
