#include "support/loopback.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <stdexcept>

namespace cronx::test {
namespace {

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

}  // namespace

LoopbackListener::LoopbackListener() : socket(unbuffered_socket()) {
  sockaddr_in address = loopback_address(0);
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket.get(), generic, size) != 0 || listen(socket.get(), SOMAXCONN) != 0 ||
      getsockname(socket.get(), generic, &size) != 0) {
    throw std::runtime_error{"no free port on loopback"};
  }
  port = ntohs(address.sin_port);
}

int free_port() { return LoopbackListener{}.port; }

Descriptor connect_to_port(int port) {
  Descriptor made = unbuffered_socket();
  const sockaddr_in address = loopback_address(port);
  if (connect(made.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return {};
  return made;
}

void send_all(const Descriptor& socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count <= 0) return;
    bytes.remove_prefix(count);
  }
}

std::string receive_all(const Descriptor& socket) {
  std::string text;
  std::array<char, 1 << 16> buffer;
  for (ssize_t count = 0; (count = recv(socket.get(), buffer.data(), buffer.size(), 0)) > 0;)
    text.append(buffer.data(), count);
  return text;
}

HttpAnswer http_get(int port, std::string_view path) {
  const Descriptor socket = connect_to_port(port);
  // In this version a body is all that follows the headers.
  send_all(socket, fmt::format("GET {} HTTP/1.0\r\n\r\n", path));
  const std::string reply = receive_all(socket);
  const std::size_t headers_end = reply.find("\r\n\r\n");
  if (headers_end == std::string::npos) return {0, ""};
  return {std::stoi(reply.substr(reply.find(' '))), reply.substr(headers_end + 4)};
}

}  // namespace cronx::test
