#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "support/loopback.hpp"
#include "support/redis_server.hpp"

namespace cronx::test {

/// Stands between one client and a Redis on loopback, delays each round trip, and keeps what the
/// client sent in it. A round trip begins when the client speaks after the server has.
class DelayingProxy {
public:
  DelayingProxy(const RedisServer& server, std::chrono::milliseconds delay);

  std::string url() const;
  /// Stops the proxy, and returns the client's bytes for each round trip.
  std::vector<std::string> finish();

private:
  void serve(const std::stop_token& stop);
  void relay(const Descriptor& client, const std::stop_token& stop);

  int server_port_;
  std::chrono::milliseconds delay_;
  LoopbackListener listener_;
  std::vector<std::string> requests_;
  std::jthread thread_;
};

}  // namespace cronx::test
