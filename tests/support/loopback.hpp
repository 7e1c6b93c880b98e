#pragma once

// Sockets for tests, which never leave this machine.

#include <string>
#include <string_view>

#include "core/os/descriptor.hpp"

namespace cronx::test {

/// A socket that listens on a port of its own.
struct LoopbackListener {
  LoopbackListener();

  Descriptor socket;
  int port = 0;
};

/// A port on which nothing listens, until another test takes it.
int free_port();

/// It is empty if the connection is refused.
Descriptor connect_to_port(int port);
/// As much of `bytes` as the other end takes.
void send_all(const Descriptor& socket, std::string_view bytes);
/// All that comes until the other end closes.
std::string receive_all(const Descriptor& socket);

struct HttpAnswer {
  /// 0 if there was no answer.
  int status;
  std::string body;
};

HttpAnswer http_get(int port, std::string_view path);

}  // namespace cronx::test
