#include <cronx/clock.hpp>

#include <poll.h>
#include <sys/eventfd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "core/os/descriptor.hpp"
#include "core/os/wall_timer.hpp"

namespace cronx {
namespace {

class SystemTimer final : public Clock::Timer {
public:
  SystemTimer() : interruptions_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (!interruptions_)
      throw std::system_error{errno, std::generic_category(), "cannot create an eventfd"};
    timer_.set(std::nullopt);  // Steps are reported from here on.
  }

  void wait(std::optional<std::chrono::sys_seconds> time, bool /*calls_running*/) override {
    constexpr int no_timeout = -1;
    timer_.set(time);
    std::array watched{pollfd{timer_.descriptor(), POLLIN, 0},
                       pollfd{interruptions_.get(), POLLIN, 0}};
    // After a signal there are no events, and the caller looks at the time and waits again.
    poll(watched.data(), watched.size(), no_timeout);
    const auto& [expiry, interruption] = watched;
    if (expiry.revents != 0) timer_.acknowledge();
    if (interruption.revents != 0) {
      eventfd_t count = 0;
      eventfd_read(interruptions_.get(), &count);
    }
  }

  void interrupt() override { eventfd_write(interruptions_.get(), 1); }

private:
  WallTimer timer_;
  Descriptor interruptions_;
};

class SystemClock final : public Clock {
public:
  [[nodiscard]] Moment now() const override { return Moment::now(); }
  [[nodiscard]] std::unique_ptr<Timer> make_timer() override {
    return std::make_unique<SystemTimer>();
  }
};

}  // namespace

Clock& Clock::system() {
  // It is never destroyed, so that a Scheduler can still use it while the program exits.
  static Clock* const clock = new SystemClock;
  return *clock;
}

}  // namespace cronx
