#include "system/runner_sockets.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <set>
#include <string>

#include "core/text/text.hpp"
#include "system/linux/checked.hpp"
#include "system/linux/proc_files.hpp"

namespace cronx::sys {
namespace {

// A name is `cronx/UID/PID/RANDOM`, which nobody can take first, and is found in the kernel's list
// of sockets. With no /proc there is no list, so it is `cronx/UID/SLOT`, and is found by trying.
constexpr const char* socket_list = "/proc/self/net/unix";
constexpr int slot_count = 256;

/// What a user namespace shows for every user that it does not know.
constexpr uid_t overflow_user = 65534;

struct SocketName {
  std::string text;
  std::int64_t user;
  std::optional<std::int64_t> pid{};
};

std::string slot_name(int slot) { return fmt::format("cronx/{}/{}", geteuid(), slot); }

Descriptor new_socket() {
  return Descriptor{checked(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0),
                            "cannot create a socket")};
}

/// `operation` is bind or connect.
bool at_name(int (*operation)(int, const sockaddr*, socklen_t), const Descriptor& socket,
             std::string_view name) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  const std::size_t length = name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + length);
  return operation(socket.get(), reinterpret_cast<const sockaddr*>(&address), size) == 0;
}

/// Every name that looks like a runner's.
std::vector<SocketName> runner_names() {
  std::vector<SocketName> names;
  const std::unique_ptr<FILE, int (*)(FILE*)> list{std::fopen(socket_list, "re"), std::fclose};
  if (!list) {
    for (int slot = 0; slot < slot_count; ++slot) names.push_back({slot_name(slot), geteuid()});
    return names;
  }
  // Each connection to a socket is listed under its name too.
  std::set<std::string> seen;
  for (std::array<char, 512> buffer; std::fgets(buffer.data(), buffer.size(), list.get());) {
    const std::string_view line = buffer.data();
    const std::size_t start = line.find(" @cronx/");
    if (start == std::string_view::npos) continue;
    const std::string name{line.substr(start + 2, line.find('\n') - start - 2)};
    const std::vector<std::string_view> parts = split(name, '/');
    const auto user = whole_number(parts[1]);
    if (!user || !seen.insert(name).second) continue;
    names.push_back({name, *user, parts.size() == 4 ? whole_number(parts[2]) : std::nullopt});
  }
  return names;
}

/// Nothing if the process is outside this container.
std::optional<ucred> peer_of(const MessageSocket& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(socket.descriptor(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.pid <= 0)
    return std::nullopt;
  return peer;
}

bool is_this_user(const ucred& peer) {
  // The right to signal a process goes by its real user, whatever the namespace shows.
  return peer.uid == geteuid() && (peer.uid != overflow_user || kill(peer.pid, 0) == 0);
}

}  // namespace

Descriptor open_runner_socket() {
  Descriptor socket = new_socket();
  bool is_bound = false;
  if (access(socket_list, R_OK) == 0) {
    std::uint64_t random = 0;
    checked(getentropy(&random, sizeof random), "cannot get random numbers");
    is_bound = at_name(bind, socket, fmt::format("cronx/{}/{}/{:x}", geteuid(), getpid(), random));
  }
  for (int slot = 0; slot < slot_count && !is_bound; ++slot)
    is_bound = at_name(bind, socket, slot_name(slot));
  checked(is_bound ? listen(socket.get(), SOMAXCONN) : -1, "cannot listen on a socket");
  return socket;
}

bool is_from_owner(const MessageSocket& client) {
  const std::optional<ucred> peer = peer_of(client);
  // Containers can share these sockets, as they do on the host's network, and their root is not
  // ours.
  return peer && (peer->uid == 0 || is_this_user(*peer)) && !may_be_in_inner_container(peer->pid);
}

std::vector<RunnerConnection> connect_to_runners(std::optional<pid_t> pid) {
  // Root is given another user's runner only on request, or any user could stand in for root's.
  const bool takes_any_user = pid && geteuid() == 0;
  std::vector<RunnerConnection> runners;
  for (const SocketName& name : runner_names()) {
    if ((name.user != geteuid() && !takes_any_user) || (pid && name.pid && *name.pid != *pid))
      continue;
    Descriptor descriptor = new_socket();
    if (!at_name(connect, descriptor, name.text)) continue;
    MessageSocket socket{std::move(descriptor)};
    const std::optional<ucred> peer = peer_of(socket);
    if (!peer || (pid && peer->pid != *pid) || !(takes_any_user || is_this_user(*peer))) continue;
    runners.push_back({peer->pid, std::move(socket)});
  }
  std::ranges::sort(runners, {}, &RunnerConnection::pid);
  return runners;
}

std::vector<pid_t> runners_of_other_users() {
  std::vector<pid_t> pids;
  if (geteuid() != 0) return pids;
  for (const SocketName& name : runner_names()) {
    if (name.user != 0 && name.pid) pids.push_back(static_cast<pid_t>(*name.pid));
  }
  std::ranges::sort(pids);
  return pids;
}

}  // namespace cronx::sys
