#include "store/redis_connection.hpp"

#include <fmt/format.h>
#include <hiredis/hiredis.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#ifdef CRONX_HAS_TLS
#include <hiredis/hiredis_ssl.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#endif

#include <cerrno>
#include <csignal>
#include <system_error>
#include <tuple>

namespace cronx::store {
namespace {

/// hiredis and OpenSSL write to the socket with no guard against SIGPIPE. This keeps it from the
/// process and leaves its disposition, which belongs to the command, alone.
class SigpipeGuard {
public:
  SigpipeGuard() {
    sigemptyset(&pipe_);
    sigaddset(&pipe_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_, &before_);
  }
  SigpipeGuard(const SigpipeGuard&) = delete;
  SigpipeGuard& operator=(const SigpipeGuard&) = delete;
  ~SigpipeGuard() {
    if (sigismember(&before_, SIGPIPE) == 1) return;
    const timespec at_once{};
    sigtimedwait(&pipe_, nullptr, &at_once);
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }

private:
  sigset_t pipe_{};
  sigset_t before_{};
};

bool is_timeout(int error) { return error == EAGAIN || error == EINPROGRESS || error == ETIMEDOUT; }

std::string cause_of(int error) {
  return is_timeout(error) ? fmt::format("no answer in {} s", store_timeout.count())
                           : std::generic_category().message(error);
}

/// Negative, with errno set, on failure. The sockets that hiredis opens itself are inherited by
/// children.
int connected_socket(const sockaddr* peer, socklen_t size) {
  const int number = socket(peer->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (number < 0) return number;
  const timeval timeout{store_timeout.count(), 0};
  const int on = 1;
  setsockopt(number, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  setsockopt(number, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);  // Limits connect() too.
  if (peer->sa_family != AF_UNIX) {
    // A job may be idle for a day, and routers forget a connection that is silent for a few
    // minutes.
    const int idle_seconds = 120;
    setsockopt(number, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
    setsockopt(number, IPPROTO_TCP, TCP_KEEPIDLE, &idle_seconds, sizeof idle_seconds);
    setsockopt(number, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  }
  if (connect(number, peer, size) == 0) return number;
  const int error = errno;
  close(number);
  errno = error;
  return -1;
}

int connect_to_path(const std::string& path) {
  sockaddr_un peer{.sun_family = AF_UNIX, .sun_path = {}};
  if (path.size() >= sizeof peer.sun_path) throw StoreError{"the socket's path is too long"};
  path.copy(peer.sun_path, path.size());
  const int number = connected_socket(reinterpret_cast<const sockaddr*>(&peer), sizeof peer);
  if (number < 0) throw StoreError{"cannot connect: " + cause_of(errno)};
  return number;
}

int connect_to_host(const std::string& host, int port) {
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found)) {
    throw StoreError{fmt::format("cannot find the host: {}", gai_strerror(error))};
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner{found, freeaddrinfo};
  for (const addrinfo* peer = found; peer != nullptr; peer = peer->ai_next) {
    if (const int number = connected_socket(peer->ai_addr, peer->ai_addrlen); number >= 0)
      return number;
  }
  throw StoreError{"cannot connect: " + cause_of(errno)};
}

#ifdef CRONX_HAS_TLS
/// The contexts that hiredis makes itself check the certificate's chain, but not whose it is.
void start_tls(redisContext& context, const std::string& host) {
  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> settings{SSL_CTX_new(TLS_client_method()),
                                                              SSL_CTX_free};
  if (!settings || SSL_CTX_set_default_verify_paths(settings.get()) != 1)
    throw StoreError{"cannot set up TLS"};
  SSL_CTX_set_min_proto_version(settings.get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(settings.get(), SSL_VERIFY_PEER, nullptr);

  std::unique_ptr<SSL, void (*)(SSL*)> session{SSL_new(settings.get()), SSL_free};
  if (!session) throw StoreError{"cannot set up TLS"};
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session.get()), host.c_str()) != 1) {
    if (SSL_set1_host(session.get(), host.c_str()) != 1) throw StoreError{"cannot set up TLS"};
    std::string server_name = host;
    SSL_ctrl(session.get(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name,
             server_name.data());
  }

  const SigpipeGuard guard;
  if (redisInitiateSSL(&context, session.get()) == REDIS_OK) {
    std::ignore = session.release();  // The context owns it now.
    return;
  }
  const long verdict = SSL_get_verify_result(session.get());
  if (verdict == X509_V_OK) throw StoreError{fmt::format("TLS failed: {}", context.errstr)};
  throw StoreError{fmt::format("the server's certificate is refused: {}",
                               X509_verify_cert_error_string(verdict))};
}
#endif

std::string explain_refusal(std::string_view reply, const std::vector<std::string_view>& command) {
  if (reply.starts_with("NOAUTH"))
    return "the server wants a password, as in redis://:PASSWORD@HOST";
  // A server that does not know a command repeats its arguments, perhaps cut short.
  const bool may_quote_password = reply.contains("unknown command") || reply.contains("with args");
  const bool wrong_password = reply.starts_with("WRONGPASS") || reply.contains("invalid password");
  if (command.front() == "AUTH" &&
      (wrong_password || may_quote_password || reply.contains(command.back()))) {
    return "the server refused the user and password";
  }
  return fmt::format("the server says: {}", reply);
}

void collect_strings(const redisReply& reply, std::vector<std::string>& strings) {
  if (reply.type == REDIS_REPLY_STRING) strings.emplace_back(reply.str, reply.len);
  for (std::size_t index = 0; index < reply.elements; ++index)
    collect_strings(*reply.element[index], strings);
}

}  // namespace

void RedisConnection::check_support([[maybe_unused]] const RedisAddress& address) {
#ifndef CRONX_HAS_TLS
  if (address.tls) {
    throw StoreError{
        "rediss:// needs TLS, and this cronx was built without it\n"
        "build it with a hiredis that has hiredis_ssl, or connect through a local TLS proxy"};
  }
#endif
}

RedisConnection::RedisConnection(const RedisAddress& address)
    : context_(redisConnectFd(address.socket.empty() ? connect_to_host(address.host, address.port)
                                                     : connect_to_path(address.socket)),
               redisFree) {
  if (!context_) throw std::bad_alloc{};
#ifdef CRONX_HAS_TLS
  if (address.tls) start_tls(*context_, address.host);
#endif
  if (!address.user.empty()) {
    call({"AUTH", address.user, address.password});
  } else if (!address.password.empty()) {
    call({"AUTH", address.password});
  }
  if (address.database != 0) call({"SELECT", std::to_string(address.database)});
}

std::vector<std::string> RedisConnection::call(const std::vector<std::string_view>& command) {
  std::vector<const char*> words;
  std::vector<std::size_t> sizes;
  for (const std::string_view word : command) {
    words.push_back(word.empty() ? "" : word.data());
    sizes.push_back(word.size());
  }
  const SigpipeGuard guard;
  errno = 0;
  const std::unique_ptr<void, void (*)(void*)> answer{
      redisCommandArgv(context_.get(), static_cast<int>(words.size()), words.data(), sizes.data()),
      freeReplyObject};
  if (!answer) {
    if (context_->err == REDIS_ERR_PROTOCOL)
      throw StoreError{"the server does not answer as Redis does"};
    if (is_timeout(errno)) throw StoreError{cause_of(errno)};
    throw Disconnected{fmt::format("the connection was lost: {}", context_->errstr)};
  }

  const auto& reply = *static_cast<const redisReply*>(answer.get());
  if (reply.type == REDIS_REPLY_ERROR) {
    throw StoreError{explain_refusal({reply.str, reply.len}, command)};
  }
  std::vector<std::string> strings;
  collect_strings(reply, strings);
  return strings;
}

}  // namespace cronx::store
