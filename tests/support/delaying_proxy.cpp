#include "support/delaying_proxy.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cstdint>
#include <stdexcept>
#include <utility>

namespace cronx::test {
namespace {

/// How long the proxy waits for its sockets before it looks for a request to stop.
constexpr int poll_milliseconds = 20;

sockaddr_in loopback_address(int port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  return address;
}

/// Connections that a listener accepts inherit its settings.
Descriptor unbuffered_socket() {
  Descriptor made{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  const int on = 1;
  setsockopt(made.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return made;
}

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
    : server_port_(server.port()), delay_(delay), listener_(unbuffered_socket()) {
  sockaddr_in address = loopback_address(0);
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_.get(), generic, size) != 0 || listen(listener_.get(), 1) != 0 ||
      getsockname(listener_.get(), generic, &size) != 0) {
    throw std::runtime_error{"cannot listen on loopback"};
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::jthread{[this](const std::stop_token& stop) { serve(stop); }};
}

std::string DelayingProxy::url() const { return "redis://127.0.0.1:" + std::to_string(port_); }

std::vector<std::string> DelayingProxy::finish() {
  thread_.request_stop();
  thread_.join();
  return std::move(requests_);
}

void DelayingProxy::serve(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    pollfd waiting{listener_.get(), POLLIN, 0};
    if (poll(&waiting, 1, poll_milliseconds) <= 0) continue;
    relay(Descriptor{accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)}, stop);
  }
}

void DelayingProxy::relay(const Descriptor& client, const std::stop_token& stop) {
  const Descriptor server = unbuffered_socket();
  const sockaddr_in address = loopback_address(server_port_);
  if (connect(server.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    return;
  }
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
