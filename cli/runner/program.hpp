#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

namespace cronx::cli {

/// The statuses that a shell gives.
inline constexpr int exit_cannot_execute = 126;
inline constexpr int exit_not_found = 127;
inline constexpr int exit_after_signal(int number) { return 128 + number; }

struct Program {
  std::vector<std::string> words;
  /// Added to cronx's own environment.
  std::map<std::string, std::string> variables{};
  std::string input{};
  /// Negative for cronx's own.
  int out = -1;
  int err = -1;
};

/// Starts a program as the leader of a new session, with default signal handling and no other
/// descriptors. Throws std::system_error.
pid_t spawn(const Program& program);

/// Throws Failure, with exit_not_found or exit_cannot_execute, if it is plain that spawn() would
/// fail.
void require_executable(const std::string& name);

}  // namespace cronx::cli
