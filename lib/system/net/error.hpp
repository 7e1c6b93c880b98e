#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace cronx::sys {

/// The message names the cause. The kind lets a caller add what to do about it.
class NetworkError : public std::runtime_error {
public:
  enum class Kind : std::uint8_t {
    other,
    /// The other end has gone, as it does when a server restarts or drops an idle client.
    disconnected,
    timed_out,
    /// No authority that is trusted here signed the server's certificate.
    unknown_authority,
    client_certificate_wanted,
  };

  explicit NetworkError(const std::string& message, Kind kind = Kind::other)
      : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] Kind kind() const { return kind_; }

private:
  Kind kind_;
};

}  // namespace cronx::sys
