#pragma once

#include <string>

namespace cronx::sys {

/// Lines that say which zone database is in use, and what this build supports.
[[nodiscard]] std::string describe_build();

}  // namespace cronx::sys
