#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/os/descriptor.hpp"

namespace cronx::sys {

/// A local socket on which the kernel keeps messages apart. A message is never empty. Only wait()
/// blocks.
class MessageSocket {
public:
  explicit MessageSocket(Descriptor socket) : socket_(std::move(socket)) {}

  /// False if there is no room for it, or the socket has closed.
  bool try_send(std::string_view message);
  /// Nothing if none has come, or the socket has closed.
  [[nodiscard]] std::optional<std::string> try_receive();
  /// Returns whether try_receive() has something to report before `deadline`.
  [[nodiscard]] bool wait(std::optional<std::chrono::steady_clock::time_point> deadline) const;

  /// Whether a call has found that the other end has gone.
  [[nodiscard]] bool is_closed() const { return is_closed_; }
  [[nodiscard]] int descriptor() const { return socket_.get(); }

private:
  Descriptor socket_;
  bool is_closed_ = false;
};

}  // namespace cronx::sys
