#pragma once

// What /proc and /sys say. Where they are not mounted, each answer is an empty one.

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cronx::sys {

/// The first 4 KiB of a file, without its last newline.
[[nodiscard]] std::string kernel_file(const std::string& path);

/// A word that no other process has had or will have, on any machine. Empty once it has exited.
[[nodiscard]] std::string process_identity(pid_t pid);
/// The number in a word that process_identity() gave.
[[nodiscard]] std::optional<pid_t> pid_in_identity(std::string_view identity);

/// Whether a process that has a pid here may be in a container within this one. False if /proc is
/// not ours, or hides it.
[[nodiscard]] bool may_be_in_inner_container(pid_t pid);

/// The number of threads on the whole machine, and of those that belong to one user.
[[nodiscard]] std::optional<std::int64_t> total_threads();
[[nodiscard]] std::int64_t threads_of_user(uid_t user);

/// The memory that other processes see as this one's command line.
[[nodiscard]] std::span<char> own_arguments();

/// Unmaps this process's code, which the kernel maps again, from its cache, as it is needed.
void release_code_pages();

}  // namespace cronx::sys
