#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "system/net/tls.hpp"

namespace cronx::store {

inline constexpr std::string_view default_prefix = "cronx:";

struct RedisAddress {
  bool tls = false;
  /// A path, or else empty and there is a host.
  std::string socket{};
  std::string host{};
  int port = 6379;
  std::string user{};
  std::string password{};
  int database = 0;
  /// What the name of cronx's one key begins with.
  std::string prefix{default_prefix};
  sys::TlsFiles tls_files{};

  bool operator==(const RedisAddress&) const = default;
};

/// Nothing if `location` is a directory. If it is neither that nor a URL, this throws a StoreError
/// that quotes no part of it.
std::optional<RedisAddress> redis_address(std::string_view location);

/// The URL without its user, its password and its files.
std::string public_url(const RedisAddress& address);

}  // namespace cronx::store
