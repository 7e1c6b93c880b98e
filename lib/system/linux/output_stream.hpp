#pragma once

#include <string>
#include <vector>

#include "core/os/descriptor.hpp"
#include "system/linux/event_loop.hpp"

namespace cronx::sys {

/// An OutputStream on a descriptor that other processes share, and which must stay blocking.
class SharedOutput final : public OutputStream {
public:
  SharedOutput(EventLoop& loop, int descriptor);

  void write(std::string_view text) override;
  [[nodiscard]] State state() const override;
  [[nodiscard]] bool is_terminal() const override;
  void on_change(Callback callback) override { observers_.push_back(std::move(callback)); }

private:
  std::string_view backlog() const { return std::string_view{buffer_}.substr(offset_); }
  void flush();
  /// Returns whether there may be room for more.
  bool write_piece();
  void consume(std::size_t count);
  void discard_backlog();
  void close();
  void await_room(bool wanted);
  void handle_event();
  void notify();

  int descriptor_;
  /// libevent cannot wait only for a reader to go, so the descriptor is in an epoll set of its own.
  Descriptor epoll_;
  /// A file or a device such as /dev/null cannot be waited for, and never needs to be.
  bool can_wait_;
  bool awaiting_room_ = false;
  ReadWatch watch_;
  LoopTimer notifier_;
  std::vector<Callback> observers_;

  std::string buffer_;
  /// How much of the buffer has been consumed.
  std::size_t offset_ = 0;
  State state_;
};

/// Whether two descriptors lead to one place, as after `2>&1`.
[[nodiscard]] bool same_destination(int first, int second);

}  // namespace cronx::sys
