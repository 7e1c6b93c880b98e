#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "store/backend.hpp"
#include "system/net/connection.hpp"

struct redisReader;

namespace cronx::store {

/// The other end has gone, as it does when a server restarts or drops an idle client.
class Disconnected : public StoreError {
public:
  using StoreError::StoreError;
};

/// One connection to Redis, signed in and on the right database. After a StoreError it is of no
/// more use.
class RedisConnection {
public:
  explicit RedisConnection(const RedisAddress& address);

  /// The strings in the reply.
  std::vector<std::string> call(const std::vector<std::string_view>& command);

private:
  /// A server that wants TLS hangs up on a client that speaks in the clear, and never answers.
  bool may_need_tls_;
  sys::Connection connection_;
  std::unique_ptr<redisReader, void (*)(redisReader*)> reader_;
};

}  // namespace cronx::store
