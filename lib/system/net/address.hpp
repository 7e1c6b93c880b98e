#pragma once

#include <sys/socket.h>

#include <string>
#include <string_view>
#include <vector>

namespace cronx::sys {

struct SocketAddress {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
  /// The host in digits, with no brackets.
  [[nodiscard]] std::string host() const;
  [[nodiscard]] int port() const;
};

/// The host's addresses, the best first. It blocks, and throws NetworkError if there is none.
[[nodiscard]] std::vector<SocketAddress> look_up(const std::string& host, int port);

/// An IPv6 address is written in brackets wherever a port may follow it.
[[nodiscard]] std::string bracketed(std::string_view host);
[[nodiscard]] std::string without_brackets(std::string_view host);

}  // namespace cronx::sys
