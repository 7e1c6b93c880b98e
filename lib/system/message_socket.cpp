#include "system/message_socket.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

namespace cronx::sys {

bool MessageSocket::try_send(std::string_view message) {
  if (send(socket_.get(), message.data(), message.size(), MSG_DONTWAIT | MSG_NOSIGNAL) >= 0)
    return true;
  if (errno != EAGAIN && errno != EINTR) is_closed_ = true;
  return false;
}

std::optional<std::string> MessageSocket::try_receive() {
  const ssize_t size = recv(socket_.get(), nullptr, 0, MSG_DONTWAIT | MSG_PEEK | MSG_TRUNC);
  if (size <= 0) {
    if (size == 0 || (errno != EAGAIN && errno != EINTR)) is_closed_ = true;
    return std::nullopt;
  }
  std::string message(size, '\0');
  if (recv(socket_.get(), message.data(), message.size(), MSG_DONTWAIT) == size) return message;
  is_closed_ = true;
  return std::nullopt;
}

bool MessageSocket::wait(std::optional<std::chrono::steady_clock::time_point> deadline) const {
  using std::chrono::milliseconds;
  while (true) {
    int timeout = -1;
    if (deadline) {
      const auto left = ceil<milliseconds>(*deadline - std::chrono::steady_clock::now());
      timeout = static_cast<int>(std::max(left, milliseconds{0}).count());
    }
    pollfd wanted{socket_.get(), POLLIN, 0};
    const int ready = poll(&wanted, 1, timeout);
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

}  // namespace cronx::sys
