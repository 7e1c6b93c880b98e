// A URL with a slip in it may have its password anywhere, so no message here quotes any part of
// one.

#include "store/redis_address.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "core/text/text.hpp"
#include "store/error.hpp"
#include "store/record.hpp"

namespace cronx::store {
namespace {

constexpr std::size_t none = std::string_view::npos;

[[noreturn]] void refuse(std::string_view why) {
  throw StoreError{fmt::format(
      "the store's URL {}\n"
      "use redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE][?PARAMETERS], rediss:// for TLS,\n"
      "unix://[USER:PASSWORD@]/PATH[?PARAMETERS], or a directory (./a:b if it has a colon)",
      why)};
}

/// Removes from `text`, and returns, what follows the first `separator`.
std::optional<std::string_view> cut_after(std::string_view& text, char separator,
                                          std::size_t from = 0) {
  const std::size_t at = text.find(separator, from);
  if (at == none) return std::nullopt;
  const std::string_view tail = text.substr(at + 1);
  text = text.substr(0, at);
  return tail;
}

std::string decoded(std::string_view text) {
  auto bytes = percent_decoded(text);
  if (!bytes) refuse("has a % without two hexadecimal digits; write % itself as %25");
  return *bytes;
}

int number_in(std::string_view text, int least, int most, std::string_view what) {
  const auto number = whole_number(text);
  if (!number || *number < least || *number > most) {
    refuse(fmt::format("has a {} that is not a number from {} to {}", what, least, most));
  }
  return static_cast<int>(*number);
}

int database_in(std::string_view text) { return number_in(text, 0, 1'000'000, "database"); }

/// One word alone is the password, as it is for redis-cli.
void read_credentials(std::string_view text, RedisAddress& address) {
  if (text.find('?') != none)
    refuse("has a ? before its @; write ? as %3F in a password, and @ as %40 in a parameter");
  const auto password = cut_after(text, ':');
  if (password) address.user = decoded(text);
  address.password = decoded(password.value_or(text));
}

void read_parameter(std::string_view name, std::string_view written, RedisAddress& address) {
  const auto value = [&] {
    std::string text = decoded(written);
    // An empty one most likely comes from a variable that was not set.
    if (text.empty() || text.contains('\0')) refuse(fmt::format("has no valid value for {}", name));
    return text;
  };
  if (name == "db") {
    const int database = database_in(written);
    if (address.database != 0 && address.database != database) refuse("names two databases");
    address.database = database;
  } else if (name == "prefix") {
    address.prefix = value();
  } else if (name == "cacert") {
    address.tls_files.authorities = value();
  } else if (name == "cert") {
    address.tls_files.certificate = value();
  } else if (name == "key") {
    address.tls_files.key = value();
  } else {
    refuse("has a parameter other than db, prefix, cacert, cert and key");
  }
}

void read_parameters(std::string_view query, RedisAddress& address) {
  if (query.find_first_of("?#") != none) refuse("has a second ? or a #; put & between parameters");
  std::set<std::string_view> seen;
  for (std::string_view name : split(query, '&')) {
    if (name.empty()) continue;
    const std::string_view value = cut_after(name, '=').value_or("");
    read_parameter(name, value, address);
    if (!seen.insert(name).second) refuse(fmt::format("has {} twice", name));
  }
  const sys::TlsFiles& files = address.tls_files;
  if (!address.tls && files != sys::TlsFiles{})
    refuse("names files for TLS, which needs rediss://");
  if (!files.key.empty() && files.certificate.empty()) refuse("has a key but no cert");
}

void read_socket(std::string_view text, RedisAddress& address) {
  if (!text.starts_with('/')) refuse("needs the socket's whole path, as in unix:///run/redis.sock");
  address.socket = decoded(text);
}

void read_host(std::string_view text, RedisAddress& address) {
  const auto database = cut_after(text, '/');
  if (database && !database->empty()) address.database = database_in(*database);
  const bool bracketed = text.starts_with('[');
  if (const auto port = cut_after(text, ':', bracketed ? text.find(']') : 0)) {
    address.port = number_in(*port, 1, 65535, "port");
  }
  if (bracketed && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  const auto fits = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view{".-_:"}.find(c) != none;
  };
  if (text.empty() || !std::ranges::all_of(text, fits)) refuse("has no valid host");
  address.host = text;
}

}  // namespace

std::optional<RedisAddress> redis_address(std::string_view location) {
  // Taken as a directory, `cache:6379` or `redis//cache` would quietly give each machine a store of
  // its own.
  const std::size_t colon = location.find(':');
  const std::size_t slash = location.find('/');
  const bool mistyped =
      slash != none && slash != 0 && location[0] != '.' && location.substr(slash, 2) == "//";
  if (colon >= slash && !mistyped && location.find("://") == none) return std::nullopt;

  std::string scheme{location.substr(0, location.find("://"))};
  for (char& c : scheme) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const bool is_tls = scheme == "rediss" || scheme == "valkeys";
  if (scheme.size() == location.size() ||
      (!is_tls && scheme != "redis" && scheme != "valkey" && scheme != "unix")) {
    refuse("does not begin with redis://, rediss://, valkey://, valkeys:// or unix://");
  }

  RedisAddress address{.tls = is_tls};
  const bool is_socket = scheme == "unix";
  std::string_view rest = location.substr(scheme.size() + 3);
  if (const std::size_t at = rest.rfind('@'); at != none && !(is_socket && rest.starts_with('/'))) {
    read_credentials(rest.substr(0, at), address);
    rest.remove_prefix(at + 1);
  }
  const auto query = cut_after(rest, '?');
  if (is_socket) {
    read_socket(rest, address);
  } else {
    read_host(rest, address);
  }
  if (query) read_parameters(*query, address);
  return address;
}

std::string public_url(const RedisAddress& address) {
  std::string url;
  if (address.socket.empty()) {
    const std::string host =
        address.host.contains(':') ? fmt::format("[{}]", address.host) : address.host;
    url = fmt::format("{}://{}:{}", address.tls ? "rediss" : "redis", host, address.port);
  } else {
    url = "unix://" + address.socket;
  }
  if (address.database != 0)
    url += fmt::format("{}{}", address.socket.empty() ? "/" : "?db=", address.database);
  if (address.prefix != default_prefix)
    url += fmt::format("{}prefix={}", url.contains('?') ? '&' : '?', address.prefix);
  return url;
}

}  // namespace cronx::store
