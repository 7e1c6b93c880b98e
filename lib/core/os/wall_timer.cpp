#include "core/os/wall_timer.hpp"

#include <sys/timerfd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <cronx/time.hpp>

namespace cronx {
namespace {

/// A time that has always passed. Zero would switch the timer off.
constexpr std::chrono::sys_seconds long_ago{std::chrono::seconds{1}};

/// Returns 0 or an errno.
int arm(const Descriptor& timer, std::chrono::sys_seconds time, bool report_steps) {
  const itimerspec setting{.it_interval = {}, .it_value = {time.time_since_epoch().count(), 0}};
  const int flags = TFD_TIMER_ABSTIME | (report_steps ? TFD_TIMER_CANCEL_ON_SET : 0);
  return timerfd_settime(timer.get(), flags, &setting, nullptr) == 0 ? 0 : errno;
}

}  // namespace

WallTimer::WallTimer() : timer_(timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK)) {
  if (!timer_) throw std::system_error{errno, std::generic_category(), "cannot create a timer"};
}

void WallTimer::set(std::optional<std::chrono::sys_seconds> time) {
  const std::chrono::sys_seconds wanted = std::max(time.value_or(latest_time), long_ago);
  if (std::exchange(set_to_, wanted) == wanted) return;

  // Setting the timer also clears an expiry or a step that it has reported.
  int error = arm(timer_, wanted, reports_steps_);
  if (error == EINVAL && reports_steps_) {
    // Sandboxes such as gVisor lack the flag. There a step is noticed when the timer expires.
    reports_steps_ = false;
    error = arm(timer_, wanted, false);
  }
  if (error == ECANCELED) {
    // The caller may have worked out its time from the clock as it was before the step.
    set_to_.reset();
    error = arm(timer_, long_ago, false);
  }
  if (error != 0) throw std::system_error{error, std::generic_category(), "cannot set a timer"};
}

}  // namespace cronx
