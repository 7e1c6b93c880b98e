#pragma once

#include <string>
#include <system_error>

#include "system/system.hpp"

namespace cronx::sys {

/// Throws Failure, with exit_not_found or exit_cannot_execute, if it is plain that the program
/// could not be started in `directory`.
void require_executable(const std::string& name, const std::string& directory = {});

/// What to give posix_spawnp, which would search cronx's PATH and not the program's own.
[[nodiscard]] std::string file_to_execute(const Program& program);

/// Why a program could not have `path` as its working directory.
[[nodiscard]] std::error_code directory_error(const std::string& path);

}  // namespace cronx::sys
