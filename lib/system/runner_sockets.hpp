#pragma once

// How runners and `cronx jobs` find and trust each other. A runner listens on an abstract socket,
// which needs no file system and goes when the runner does. Anyone can take or call such a name, so
// a name proves nothing: each end asks the kernel who the other is.

#include <sys/types.h>

#include <optional>
#include <vector>

#include "core/os/descriptor.hpp"
#include "system/message_socket.hpp"

namespace cronx::sys {

/// A listening socket that does not block. Throws std::system_error.
[[nodiscard]] Descriptor open_runner_socket();

/// Whether the process at the other end is this user's or root's, and is in this container.
[[nodiscard]] bool is_from_owner(const MessageSocket& client);

struct RunnerConnection {
  pid_t pid;
  MessageSocket socket;
};

/// Connects to this user's runners, in the order of their pids. With `pid` it connects to that one
/// alone, which for root may be another user's.
[[nodiscard]] std::vector<RunnerConnection> connect_to_runners(std::optional<pid_t> pid);

/// For root, the pids of other users' runners. They are only what the sockets' names claim.
[[nodiscard]] std::vector<pid_t> runners_of_other_users();

}  // namespace cronx::sys
