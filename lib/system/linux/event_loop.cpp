#include "system/linux/event_loop.hpp"

#include <event2/event.h>

#include <algorithm>
#include <mutex>
#include <new>
#include <utility>

#include "system/linux/checked.hpp"

namespace cronx::sys {
namespace {

event_base* new_event_base() {
  // libevent would write its warnings into the log. Each is also an error that its caller sees.
  static std::once_flag silenced;
  std::call_once(silenced, event_set_log_callback, [](int, const char*) {});
  const std::unique_ptr<event_config, void (*)(event_config*)> config{event_config_new(),
                                                                      event_config_free};
  if (!config) throw std::bad_alloc{};
  // libevent's default clock is a coarse one, by which timers would end before std::steady_clock
  // has reached their time.
  event_config_set_flag(config.get(), EVENT_BASE_FLAG_PRECISE_TIMER |
                                          EVENT_BASE_FLAG_NO_CACHE_TIME |
                                          EVENT_BASE_FLAG_IGNORE_ENV | EVENT_BASE_FLAG_NOLOCK);
  event_base* const base = event_base_new_with_config(config.get());
  if (base == nullptr) throw std::system_error{last_error(), "cannot create an event loop"};
  return base;
}

timeval time_until(SteadyTime time) {
  using namespace std::chrono_literals;
  // A long wait is cut to a length that the clock's own unit can hold.
  const auto now = std::chrono::steady_clock::now();
  const SteadyTime horizon = std::chrono::floor<SteadyTime::duration>(now) + std::chrono::years{1};
  const auto left =
      std::max(std::chrono::ceil<std::chrono::microseconds>(std::min(time, horizon) - now), 0us);
  return {left / 1s, (left % 1s).count()};
}

}  // namespace

EventLoop::EventLoop() : base_(new_event_base(), event_base_free) {}

void EventLoop::run() {
  checked(event_base_loop(base_.get(), EVLOOP_NO_EXIT_ON_EMPTY), "cannot wait for events");
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
}

void EventLoop::stop() { event_base_loopbreak(base_.get()); }

LoopEvent::LoopEvent(EventLoop& loop, int descriptor, short kinds, Callback callback)
    : loop_(loop),
      callback_(std::move(callback)),
      event_(event_new(loop.base(), descriptor, kinds, dispatch, this), event_free) {
  if (!event_) throw std::bad_alloc{};
}

void LoopEvent::dispatch(int /*descriptor*/, short /*kinds*/, void* self) {
  LoopEvent& registered = *static_cast<LoopEvent*>(self);
  registered.loop_.guard(registered.callback_);
}

LoopTimer::LoopTimer(EventLoop& loop, Callback callback)
    : LoopEvent(loop, -1, 0, std::move(callback)) {}

void LoopTimer::set(std::optional<SteadyTime> time) {
  if (!time) {
    event_del(handle());
    return;
  }
  const timeval wait = time_until(*time);
  checked(event_add(handle(), &wait), "cannot set a timer");
}

void LoopTimer::set_after(std::chrono::milliseconds delay) { set(Moment::now().steady + delay); }

DescriptorWatch::DescriptorWatch(EventLoop& loop, int descriptor, short kind, Callback callback)
    : LoopEvent(loop, descriptor, static_cast<short>(kind | EV_PERSIST), std::move(callback)) {}

ReadWatch::ReadWatch(EventLoop& loop, int descriptor, Callback callback)
    : DescriptorWatch(loop, descriptor, EV_READ, std::move(callback)) {
  set_enabled(true);
}

WriteWatch::WriteWatch(EventLoop& loop, int descriptor, Callback callback)
    : DescriptorWatch(loop, descriptor, EV_WRITE, std::move(callback)) {}

void DescriptorWatch::set_enabled(bool enabled) {
  if (std::exchange(enabled_, enabled) == enabled) return;
  checked(enabled ? event_add(handle(), nullptr) : event_del(handle()), "cannot wait for input");
}

}  // namespace cronx::sys
