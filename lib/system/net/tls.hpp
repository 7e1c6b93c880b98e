#pragma once

// The one place that decides what TLS trusts: version 1.2 or later, a known authority, and a
// certificate for the host that was asked for.

#include <memory>
#include <string>
#include <string_view>

#include "system/net/error.hpp"

struct ssl_ctx_st;
struct ssl_st;

namespace cronx::sys {

/// Paths of PEM files, each of which may be empty.
struct TlsFiles {
  /// The only authorities to trust. The default is SSL_CERT_FILE, and else the system's.
  std::string authorities{};
  /// The client's own certificate.
  std::string certificate{};
  /// Its key. The default is the certificate's file.
  std::string key{};

  bool operator==(const TlsFiles&) const = default;
};

using TlsContext = std::unique_ptr<ssl_ctx_st, void (*)(ssl_ctx_st*)>;
using TlsSession = std::unique_ptr<ssl_st, void (*)(ssl_st*)>;

/// Reads the files, which takes a while. Throws NetworkError.
[[nodiscard]] TlsContext new_tls_context(const TlsFiles& files);
/// A client's session that has no socket yet. It may outlive `context`. Throws NetworkError.
[[nodiscard]] TlsSession new_tls_session(ssl_ctx_st& context, std::string_view host);

/// Why this thread's last call on `session` failed, if TLS itself was at fault.
[[nodiscard]] NetworkError tls_error(const ssl_st& session);
/// The same, when the first of OpenSSL's error codes has been taken off its queue.
[[nodiscard]] NetworkError tls_error(const ssl_st& session, unsigned long error);

/// Such as `OpenSSL 3.0.17`.
[[nodiscard]] std::string tls_library_version();

}  // namespace cronx::sys
