#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace cronx::test {

/// A redis-server of the test's own, on a socket in a temporary folder and on a free loopback port.
/// It is ready when the constructor returns, and killed when this goes out of scope.
class RedisServer {
public:
  struct Settings {
    /// For redis-server, such as `--requirepass`, `secret`.
    std::vector<std::string> arguments{};
    /// Whether what it has acknowledged survives stop().
    bool persistent = true;
    /// Whether the port speaks TLS. `arguments` must then name the certificate and its key.
    bool tls = false;
  };

  RedisServer() : RedisServer(Settings{}) {}
  explicit RedisServer(Settings settings);

  int port() const { return port_; }
  std::string socket() const { return files_ / "socket"; }
  /// `credentials` is such as `user:password@`.
  std::string url(const std::string& credentials = "") const;
  std::string socket_url(const std::string& credentials = "") const;

  /// Kills it.
  void stop() { process_.reset(); }
  /// Starts it again at the same addresses, after killing it if need be.
  void restart();
  /// Keeps its connections open, but answers nothing until thaw().
  void freeze();
  void thaw();

  /// What redis-cli prints for `command`, less the last newline.
  std::string ask(const std::vector<std::string>& command) const;

private:
  bool try_start();

  Settings settings_;
  TempDir files_;
  int port_ = 0;
  std::optional<Process> process_;
};

}  // namespace cronx::test
