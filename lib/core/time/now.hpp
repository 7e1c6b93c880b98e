#pragma once

#include <chrono>

namespace cronx {

/// The second that the system's clock is in.
inline std::chrono::sys_seconds current_time() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

}  // namespace cronx
