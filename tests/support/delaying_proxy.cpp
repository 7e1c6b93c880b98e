#include "support/delaying_proxy.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <utility>

namespace cronx::test {
namespace {

/// How long the proxy waits for its sockets before it looks for a request to stop.
constexpr int poll_milliseconds = 20;

/// Empty when the peer has gone.
std::string receive_some(const Descriptor& from) {
  std::array<char, 65536> buffer;
  const ssize_t count = recv(from.get(), buffer.data(), buffer.size(), 0);
  return count > 0 ? std::string(buffer.data(), count) : std::string{};
}

bool send_whole(const Descriptor& to, std::string_view bytes) {
  return send(to.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

}  // namespace

DelayingProxy::DelayingProxy(const RedisServer& server, std::chrono::milliseconds delay)
    : server_port_(server.port()), delay_(delay) {
  thread_ = std::jthread{[this](const std::stop_token& stop) { serve(stop); }};
}

std::string DelayingProxy::url() const {
  return "redis://127.0.0.1:" + std::to_string(listener_.port);
}

std::vector<std::string> DelayingProxy::finish() {
  thread_.request_stop();
  thread_.join();
  return std::move(requests_);
}

void DelayingProxy::serve(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    pollfd waiting{listener_.socket.get(), POLLIN, 0};
    if (poll(&waiting, 1, poll_milliseconds) <= 0) continue;
    relay(Descriptor{accept4(listener_.socket.get(), nullptr, nullptr, SOCK_CLOEXEC)}, stop);
  }
}

void DelayingProxy::relay(const Descriptor& client, const std::stop_token& stop) {
  const Descriptor server = connect_to_port(server_port_);
  if (!server) return;
  bool is_answered = true;
  while (!stop.stop_requested()) {
    std::array<pollfd, 2> ends{{{client.get(), POLLIN, 0}, {server.get(), POLLIN, 0}}};
    if (poll(ends.data(), ends.size(), poll_milliseconds) <= 0) continue;
    const bool from_client = ends[0].revents != 0;
    const std::string bytes = receive_some(from_client ? client : server);
    if (bytes.empty()) return;
    if (from_client && is_answered) {
      requests_.emplace_back();
      std::this_thread::sleep_for(delay_);
    }
    is_answered = !from_client;
    if (from_client) requests_.back() += bytes;
    if (!send_whole(from_client ? server : client, bytes)) return;
  }
}

}  // namespace cronx::test
