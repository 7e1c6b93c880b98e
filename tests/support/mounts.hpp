#pragma once

#include <string>
#include <vector>

#include "support/process.hpp"

namespace cronx::test {

/// Whether this machine denies a process mounts of its own.
inline bool mounts_are_refused() noexcept {
  static const bool refused =
      Process{{"unshare", "--map-root-user", "--mount", "true"}}.wait().status != 0;
  return refused;
}

/// A Launch::wrapper under which the program, and nothing else, sees `source` at `target`.
inline std::vector<std::string> with_mount(const std::string& source, const std::string& target) {
  return {"unshare", "--map-root-user",
          "--mount", "sh",
          "-c",      R"(mount --bind "$0" "$1" && shift && exec "$@")",
          source,    target};
}

}  // namespace cronx::test
