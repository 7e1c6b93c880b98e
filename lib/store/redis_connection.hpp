#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "store/backend.hpp"

struct redisContext;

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
  /// Throws StoreError if this build cannot connect to such an address at all.
  static void check_support(const RedisAddress& address);

  explicit RedisConnection(const RedisAddress& address);

  /// The strings in the reply.
  std::vector<std::string> call(const std::vector<std::string_view>& command);

private:
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
};

}  // namespace cronx::store
