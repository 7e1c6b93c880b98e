#pragma once

// A place that keeps records and has a clock. It knows nothing of what they mean: the rules are in
// rules.hpp.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cronx::cli {

/// A reading of the store's clock, which is the only one that all runners share.
using StoreTime = std::chrono::sys_time<std::chrono::milliseconds>;

inline constexpr std::size_t max_record_bytes = std::size_t{4} << 20;
/// The longest wait for a connection, for a reply, or for a turn among other writers.
inline constexpr std::chrono::seconds store_timeout{3};

/// Every call throws StoreError when it fails, with a message that does not name the store.
class Backend {
public:
  /// A record, or nothing where there is none.
  using Content = std::optional<std::string>;
  using Change = std::function<Content(const Content&, StoreTime now)>;

  struct Snapshot {
    Content content;
    StoreTime now;
  };

  virtual ~Backend() = default;

  virtual std::string description() const = 0;
  /// Replaces a record by what `change` makes of it, atomically. `change` may be called several
  /// times, and with content that is out of date. The last call is the one that counted.
  virtual void update(const std::string& key, const Change& change) = 0;
  /// These two write nothing.
  virtual Snapshot read(const std::string& key) = 0;
  virtual std::vector<std::string> keys() = 0;
};

std::uint64_t random_id();

/// An empty path is the default directory.
std::unique_ptr<Backend> open_directory(const std::string& directory);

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

/// Nothing if `location` is a directory. Throws StoreError, which quotes no part of it, if it is
/// neither.
std::optional<RedisAddress> redis_address(std::string_view location);
/// The URL without its user and password.
std::string public_url(const RedisAddress& address);

std::unique_ptr<Backend> open_redis(const RedisAddress& address);

}  // namespace cronx::cli
