#pragma once

#include <cerrno>
#include <system_error>

namespace cronx::sys {

inline std::error_code last_error() { return {errno, std::generic_category()}; }

/// Passes on the result of a system call, or throws std::system_error if it is negative. `what`
/// begins the message, as in "cannot create a pipe".
template <typename Result>
Result checked(Result result, const char* what) {
  if (result < 0) throw std::system_error{last_error(), what};
  return result;
}

}  // namespace cronx::sys
