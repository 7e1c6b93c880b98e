#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cronx::store {

struct RedisAddress {
  bool tls = false;
  /// A path, or else empty and there is a host.
  std::string socket{};
  std::string host{};
  int port = 6379;
  std::string user{};
  std::string password{};
  int database = 0;

  bool operator==(const RedisAddress&) const = default;
};

/// Nothing if `location` is a directory. If it is neither that nor a URL, this throws a StoreError
/// that quotes no part of it.
std::optional<RedisAddress> redis_address(std::string_view location);

/// The URL without its user and password.
std::string public_url(const RedisAddress& address);

}  // namespace cronx::store
