#pragma once

// libevent, behind RAII. Its HTTP, DNS and TLS parts can share this loop.

#include <exception>
#include <memory>
#include <optional>

#include "system/system.hpp"

struct event;
struct event_base;

namespace cronx::sys {

class EventLoop {
public:
  /// Throws std::system_error.
  EventLoop();

  /// Runs callbacks until one of them calls stop() or throws.
  void run();
  void stop();

private:
  friend class LoopEvent;

  std::unique_ptr<event_base, void (*)(event_base*)> base_;
  /// An exception cannot pass through libevent's C frames, so it waits here.
  std::exception_ptr thrown_;
};

/// A callback that is registered with a loop for as long as this lives.
class LoopEvent {
public:
  LoopEvent(const LoopEvent&) = delete;
  LoopEvent& operator=(const LoopEvent&) = delete;

protected:
  LoopEvent(EventLoop& loop, int descriptor, short kinds, Callback callback);
  ~LoopEvent() = default;

  [[nodiscard]] event* handle() const { return event_.get(); }

private:
  static void dispatch(int descriptor, short kinds, void* self);

  EventLoop& loop_;
  Callback callback_;
  std::unique_ptr<event, void (*)(event*)> event_;
};

class LoopTimer final : public Timer, private LoopEvent {
public:
  LoopTimer(EventLoop& loop, Callback callback);
  void set(std::optional<SteadyTime> time) override;
};

/// Calls back whenever a descriptor is readable. Destroy it before the descriptor is closed.
class ReadWatch final : private LoopEvent {
public:
  ReadWatch(EventLoop& loop, int descriptor, Callback callback);
  void set_enabled(bool enabled);

private:
  bool enabled_ = false;
};

}  // namespace cronx::sys
