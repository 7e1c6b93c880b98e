#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "core/os/descriptor.hpp"
#include "system/net/error.hpp"
#include "system/net/tls.hpp"

namespace cronx::sys {

/// A stream of bytes to a server, in the clear or over TLS. Its calls block, and so does looking up
/// a name, so a runner uses it only on a Worker. Each throws NetworkError, after which the
/// connection is of no more use. Children do not inherit it.
class Connection {
public:
  /// `timeout` limits each wait for the server, though not that for a name server.
  [[nodiscard]] static Connection to_host(const std::string& host, int port,
                                          std::chrono::seconds timeout);
  [[nodiscard]] static Connection to_path(const std::string& path, std::chrono::seconds timeout);

  /// All that follows is encrypted, and goes to a server that has proved to be `host`.
  void start_tls(std::string_view host, const TlsFiles& files);

  void write(std::string_view bytes);
  /// Waits for at least one byte, and returns the part of `buffer` that it has filled.
  [[nodiscard]] std::string_view read(std::span<char> buffer);

private:
  Connection(Descriptor socket, std::chrono::seconds timeout)
      : socket_(std::move(socket)), timeout_(timeout) {}

  /// Repeats `call`, which reads or writes and returns a count, until no signal interrupts it.
  template <typename Call>
  std::size_t transfer(const Call& call);

  Descriptor socket_;
  std::chrono::seconds timeout_;
  TlsSession tls_{nullptr, nullptr};
};

}  // namespace cronx::sys
