#include "system/net/tls.hpp"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "core/os/environment.hpp"
#include "system/linux/checked.hpp"
#include "system/static_program.hpp"

namespace cronx::sys {
namespace {

using Kind = NetworkError::Kind;

/// Where Debian and Alpine, Red Hat, and SUSE keep their authorities. OpenSSL's own default is the
/// place of the machine that built it.
constexpr std::array system_authorities{
    "/etc/ssl/certs/ca-certificates.crt", "/etc/ssl/cert.pem", "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", "/etc/ssl/ca-bundle.pem"};

/// The first of OpenSSL's errors on this thread is the cause of the others.
unsigned long take_error() {
  const unsigned long error = ERR_peek_error();
  ERR_clear_error();
  return error;
}

std::string reason_for(unsigned long error) {
  const char* const reason = ERR_reason_error_string(error);
  return reason != nullptr ? reason : "no reason was given";
}

std::string take_reason() { return reason_for(take_error()); }

void require_set_up(bool succeeded) {
  if (!succeeded) throw NetworkError{"cannot set up TLS: " + take_reason()};
}

/// `load` reads the file into a context, and returns 1 if it could. `what` is what the file is to
/// hold.
void load_file(const std::string& path, std::string_view what, const auto& load) {
  if (access(path.c_str(), R_OK) != 0)
    throw NetworkError{fmt::format("cannot read {} in {}: {}", what, path, last_error().message())};
  if (load(path.c_str()) != 1)
    throw NetworkError{fmt::format("cannot use {} in {}: {}", what, path, take_reason())};
}

void trust_authorities(SSL_CTX& context, std::string file) {
  if (file.empty()) {
    file = environment_value("SSL_CERT_FILE");
    if (const std::string folders{environment_value("SSL_CERT_DIR")}; !folders.empty())
      require_set_up(SSL_CTX_load_verify_dir(&context, folders.c_str()) == 1);
  }
  for (const char* const path : system_authorities) {
    if (file.empty() && access(path, F_OK) == 0) file = path;
  }
  // With none, every certificate is refused, and the error says what to do.
  if (file.empty()) return;
  load_file(file, "the authorities",
            [&](const char* path) { return SSL_CTX_load_verify_file(&context, path); });
}

void present_certificate(SSL_CTX& context, const TlsFiles& files) {
  // OpenSSL would ask the terminal for the passphrase of an encrypted key.
  bool is_encrypted = false;
  SSL_CTX_set_default_passwd_cb_userdata(&context, &is_encrypted);
  SSL_CTX_set_default_passwd_cb(&context, [](char*, int, int, void* flag) {
    *static_cast<bool*>(flag) = true;
    return -1;
  });
  load_file(files.certificate, "the client's certificate",
            [&](const char* path) { return SSL_CTX_use_certificate_chain_file(&context, path); });
  load_file(
      files.key.empty() ? files.certificate : files.key, "the client's key", [&](const char* path) {
        const bool is_loaded = SSL_CTX_use_PrivateKey_file(&context, path, SSL_FILETYPE_PEM) == 1;
        if (is_encrypted)
          throw NetworkError{
              fmt::format("the key in {} has a passphrase; give one that has none", path)};
        return is_loaded ? SSL_CTX_check_private_key(&context) : 0;
      });
  SSL_CTX_set_default_passwd_cb(&context, nullptr);
  SSL_CTX_set_default_passwd_cb_userdata(&context, nullptr);
}

bool is_for_want_of_authority(long verdict) {
  return verdict == X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY ||
         verdict == X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT ||
         verdict == X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE ||
         verdict == X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT ||
         verdict == X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN;
}

}  // namespace

TlsContext new_tls_context(const TlsFiles& files) {
  // A worker thread may still be in OpenSSL when the program exits, so that must not clean up. And
  // a system's configuration can name modules, which a static program cannot load.
  require_set_up(OPENSSL_init_ssl(OPENSSL_INIT_NO_ATEXIT |
                                      (is_static_program() ? OPENSSL_INIT_NO_LOAD_CONFIG : 0),
                                  nullptr) == 1);
  ERR_clear_error();
  TlsContext context{SSL_CTX_new(TLS_client_method()), SSL_CTX_free};
  require_set_up(context != nullptr);
  if (SSL_CTX_get_min_proto_version(context.get()) < TLS1_2_VERSION)
    SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  // Servers often just close the connection, and the protocols on top know where a message ends.
  SSL_CTX_set_options(context.get(), SSL_OP_IGNORE_UNEXPECTED_EOF);
  trust_authorities(*context, files.authorities);
  if (!files.certificate.empty()) present_certificate(*context, files);
  return context;
}

TlsSession new_tls_session(SSL_CTX& context, std::string_view host) {
  TlsSession session{SSL_new(&context), SSL_free};
  require_set_up(session != nullptr);
  // A certificate names a host without the dot that stops a resolver's search.
  std::string name{host.substr(0, host.size() - (host.ends_with('.') ? 1 : 0))};
  X509_VERIFY_PARAM* const checks = SSL_get0_param(session.get());
  // Whatever is named as an authority is trusted, even if it is not a root.
  X509_VERIFY_PARAM_set_flags(checks, X509_V_FLAG_PARTIAL_CHAIN);
  if (X509_VERIFY_PARAM_set1_ip_asc(checks, name.c_str()) != 1) {
    X509_VERIFY_PARAM_set_hostflags(checks, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    require_set_up(!name.empty() &&
                   X509_VERIFY_PARAM_set1_host(checks, name.data(), name.size()) == 1);
    require_set_up(SSL_ctrl(session.get(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name,
                            name.data()) == 1);
  }
  ERR_clear_error();
  return session;
}

NetworkError tls_error(const SSL& session) { return tls_error(session, take_error()); }

NetworkError tls_error(const SSL& session, unsigned long error) {
  const int code = ERR_GET_REASON(error);
  const std::string reason = reason_for(error);
  if (const long verdict = SSL_get_verify_result(&session); verdict != X509_V_OK) {
    return NetworkError{fmt::format("the server's certificate is refused: {}",
                                    X509_verify_cert_error_string(verdict)),
                        is_for_want_of_authority(verdict) ? Kind::unknown_authority : Kind::other};
  }
  // Before TLS 1.3, a server that misses a certificate says only that the handshake failed.
  const bool was_asked =
      SSL_get_client_CA_list(&session) != nullptr && SSL_get_certificate(&session) == nullptr;
  if (code == SSL_R_TLSV13_ALERT_CERTIFICATE_REQUIRED ||
      (code == SSL_R_SSLV3_ALERT_HANDSHAKE_FAILURE && was_asked))
    return NetworkError{"the server wants a client certificate", Kind::client_certificate_wanted};
  switch (code) {
    case SSL_R_TLSV1_ALERT_UNKNOWN_CA:
    case SSL_R_SSLV3_ALERT_BAD_CERTIFICATE:
    case SSL_R_SSLV3_ALERT_CERTIFICATE_EXPIRED:
    case SSL_R_SSLV3_ALERT_CERTIFICATE_REVOKED:
    case SSL_R_SSLV3_ALERT_CERTIFICATE_UNKNOWN:
      return NetworkError{"the server refused the client's certificate: " + reason};
    case SSL_R_WRONG_VERSION_NUMBER:
      return NetworkError{"the server does not speak TLS on this port"};
    default: return NetworkError{"TLS failed: " + reason};
  }
}

std::string tls_library_version() {
  return fmt::format("OpenSSL {}", OpenSSL_version(OPENSSL_VERSION_STRING));
}

}  // namespace cronx::sys
