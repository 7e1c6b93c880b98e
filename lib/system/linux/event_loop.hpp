#pragma once

// libevent, behind RAII. A loop and all that is registered with it belong to one thread.

#include <exception>
#include <memory>
#include <optional>
#include <utility>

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

  [[nodiscard]] event_base* base() const { return base_.get(); }
  /// For the body of a function that libevent calls. What it throws comes out of run().
  template <typename Body>
  void guard(Body&& body) noexcept {
    try {
      std::forward<Body>(body)();
    } catch (...) {
      thrown_ = std::current_exception();
      stop();
    }
  }

private:
  std::unique_ptr<event_base, void (*)(event_base*)> base_;
  /// An exception cannot pass through libevent's C frames, so it waits here.
  std::exception_ptr thrown_;
};

/// A callback that is registered with a loop for as long as this lives. As its last act, the
/// callback may destroy this.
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
  void set_after(std::chrono::milliseconds delay);
};

/// Calls back whenever a descriptor is ready. Destroy it before the descriptor is closed.
class DescriptorWatch : private LoopEvent {
public:
  void set_enabled(bool enabled);

protected:
  DescriptorWatch(EventLoop& loop, int descriptor, short kind, Callback callback);

private:
  bool enabled_ = false;
};

/// It starts enabled.
class ReadWatch final : public DescriptorWatch {
public:
  ReadWatch(EventLoop& loop, int descriptor, Callback callback);
};

/// It starts disabled.
class WriteWatch final : public DescriptorWatch {
public:
  WriteWatch(EventLoop& loop, int descriptor, Callback callback);
};

}  // namespace cronx::sys
