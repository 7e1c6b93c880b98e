#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "support/authority.hpp"
#include "support/loopback.hpp"

struct ssl_ctx_st;

namespace cronx::test {

/// An HTTP or HTTPS server on loopback that keeps what it is sent.
class MockMonitor {
public:
  struct Request {
    std::string method;
    std::string target;
    std::string headers;
    std::string body;
  };

  struct Settings {
    /// What follows `HTTP/1.1 ` in the reply to the request of that number, counted from 0. If it
    /// is empty, the client is left waiting.
    std::function<std::string(const Request&, std::size_t)> reply = [](const auto&, auto) {
      return "200 OK";
    };
    /// If there is one, it issues a certificate for `certified`, and the server speaks TLS.
    const Authority* authority = nullptr;
    std::string certified = "IP:127.0.0.1";
  };

  MockMonitor() : MockMonitor(Settings{}) {}
  explicit MockMonitor(Settings settings);
  ~MockMonitor();

  std::string url(std::string_view target, std::string_view host = "127.0.0.1") const;
  std::vector<Request> requests() const;
  /// Waits until there are `count` requests, and returns them all.
  std::vector<Request> await(std::size_t count) const;

private:
  void serve();
  /// Returns whether it has replied.
  bool handle(const Descriptor& client);

  Settings settings_;
  LoopbackListener listener_;
  std::unique_ptr<ssl_ctx_st, void (*)(ssl_ctx_st*)> tls_;
  mutable std::mutex mutex_;
  std::vector<Request> requests_;
  std::jthread thread_;
};

}  // namespace cronx::test
