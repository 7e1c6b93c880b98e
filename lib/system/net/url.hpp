#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cronx::sys {

/// An http:// or https:// URL. Its path and query keep their percent signs.
struct Url {
  bool uses_tls = false;
  /// `user:password`, or empty.
  std::string credentials{};
  /// In lower case, with no brackets.
  std::string host{};
  int port = 0;
  std::string path{};
  std::string query{};

  [[nodiscard]] static std::optional<Url> parse(const std::string& text);
  /// Where a redirect from here to `location` leads.
  [[nodiscard]] std::optional<Url> resolve(const std::string& location) const;

  /// Replaces any parameter of that name.
  void set_parameter(std::string_view name, std::string_view value);

  /// The host, and the port unless it is the usual one.
  [[nodiscard]] std::string authority() const;
  /// The path and the query.
  [[nodiscard]] std::string target() const;
};

}  // namespace cronx::sys
