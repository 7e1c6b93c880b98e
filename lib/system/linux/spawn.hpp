#pragma once

#include <sys/types.h>

#include "core/os/descriptor.hpp"
#include "system/system.hpp"

namespace cronx::sys {

/// /dev/null, or a stand-in where there is no /dev. Throws std::system_error.
Descriptor open_null();

/// Starts a program as the leader of a new session, with default signal handling and no other
/// descriptors. `out` and `err` are negative for cronx's own. Throws std::system_error.
pid_t spawn_program(const Program& program, int out, int err);

}  // namespace cronx::sys
