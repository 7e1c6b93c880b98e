#pragma once

#include <cerrno>
#include <string>
#include <system_error>

#include "command.hpp"

namespace cronx::cli {

inline std::string error_text(int number) { return std::generic_category().message(number); }

/// The result of a system call that the runner cannot do without. Throws Failure if it is negative.
inline int checked(int result, const char* purpose) {
  if (result < 0) throw Failure{std::string{"cannot "} + purpose + ": " + error_text(errno)};
  return result;
}

}  // namespace cronx::cli
