#include "system/net/connection.hpp"

#include <fmt/format.h>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <expected>
#include <system_error>
#include <tuple>

#include "system/net/address.hpp"

namespace cronx::sys {
namespace {

/// OpenSSL writes to the socket with no guard against SIGPIPE. This keeps it from the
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

std::string cause_of(int error, std::chrono::seconds timeout) {
  return is_timeout(error) ? fmt::format("no answer in {} s", timeout.count())
                           : std::generic_category().message(error);
}

/// The error is an errno.
std::expected<Descriptor, int> connected_socket(const sockaddr* peer, socklen_t size,
                                                std::chrono::seconds timeout) {
  Descriptor made{socket(peer->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  if (!made) return std::unexpected{errno};
  const auto set = [&made](int level, int name, const auto& value) {
    setsockopt(made.get(), level, name, &value, sizeof value);
  };
  set(SOL_SOCKET, SO_RCVTIMEO, timeval{timeout.count(), 0});
  set(SOL_SOCKET, SO_SNDTIMEO, timeval{timeout.count(), 0});  // This limits connect() too.
  if (peer->sa_family != AF_UNIX) {
    // A job may be idle for a day, and routers forget a connection that is silent for a few
    // minutes.
    constexpr int idle_seconds = 120;
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, idle_seconds);
    set(IPPROTO_TCP, TCP_NODELAY, 1);
  }
  if (connect(made.get(), peer, size) != 0) return std::unexpected{errno};
  return made;
}

int capped(std::size_t size) { return static_cast<int>(std::min<std::size_t>(size, INT_MAX)); }

}  // namespace

Connection Connection::to_host(const std::string& host, int port, std::chrono::seconds timeout) {
  int last_failure = 0;
  for (const SocketAddress& peer : look_up(host, port)) {
    auto made = connected_socket(peer.get(), peer.size, timeout);
    if (made) return {std::move(*made), timeout};
    last_failure = made.error();
  }
  throw NetworkError{"cannot connect: " + cause_of(last_failure, timeout)};
}

Connection Connection::to_path(const std::string& path, std::chrono::seconds timeout) {
  sockaddr_un peer{.sun_family = AF_UNIX, .sun_path = {}};
  if (path.size() >= sizeof peer.sun_path) throw NetworkError{"the socket's path is too long"};
  path.copy(peer.sun_path, path.size());
  auto made = connected_socket(reinterpret_cast<const sockaddr*>(&peer), sizeof peer, timeout);
  if (!made) throw NetworkError{"cannot connect: " + cause_of(made.error(), timeout)};
  return {std::move(*made), timeout};
}

template <typename Call>
std::size_t Connection::transfer(const Call& call) {
  const SigpipeGuard guard;
  while (true) {
    if (tls_) ERR_clear_error();
    errno = 0;
    const auto count = call();
    const int error = errno;
    if (count > 0) return static_cast<std::size_t>(count);
    if (tls_ && SSL_get_error(tls_.get(), static_cast<int>(count)) == SSL_ERROR_SSL)
      throw tls_error(*tls_);
    if (error == EINTR) continue;
    if (is_timeout(error))
      throw NetworkError{cause_of(error, timeout_), NetworkError::Kind::timed_out};
    throw NetworkError{"the connection was lost: " +
                           (error != 0 ? cause_of(error, timeout_) : "the server closed it"),
                       NetworkError::Kind::disconnected};
  }
}

void Connection::start_tls(std::string_view host, const TlsFiles& files) {
  // The files are read each time, so that a renewed certificate is used.
  tls_ = new_tls_session(*new_tls_context(files), host);
  if (SSL_set_fd(tls_.get(), socket_.get()) != 1) throw tls_error(*tls_);
  transfer([this] { return SSL_connect(tls_.get()); });
}

void Connection::write(std::string_view bytes) {
  try {
    while (!bytes.empty()) {
      bytes.remove_prefix(transfer([&] {
        return tls_ ? SSL_write(tls_.get(), bytes.data(), capped(bytes.size()))
                    : send(socket_.get(), bytes.data(), bytes.size(), 0);
      }));
    }
  } catch (const NetworkError& error) {
    // A server that refuses the client's certificate says so and hangs up, by which time the client
    // may be writing. Reading finds what it said.
    char ignored = 0;
    if (tls_ && error.kind() == NetworkError::Kind::disconnected) std::ignore = read({&ignored, 1});
    throw;
  }
}

std::string_view Connection::read(std::span<char> buffer) {
  return {buffer.data(), transfer([&] {
            return tls_ ? SSL_read(tls_.get(), buffer.data(), capped(buffer.size()))
                        : recv(socket_.get(), buffer.data(), buffer.size(), 0);
          })};
}

}  // namespace cronx::sys
