#include <cronx/clock.hpp>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <stdexcept>
#include <vector>

namespace cronx {

/// The clock moves only while every Scheduler is waiting in its timer with nothing left to look at.
/// That is what makes the calls the same in every run.
class ManualClock::Impl {
public:
  explicit Impl(WallTime start) : now_{.wall = start} {}

  Moment now() const {
    const std::scoped_lock lock{mutex_};
    return now_;
  }

  std::unique_ptr<Timer> make_timer() { return std::make_unique<ManualTimer>(*this); }

  void advance(std::chrono::milliseconds duration, Calls calls) {
    std::unique_lock lock{mutex_};
    settle(lock, calls);
    const SteadyTime end = now_.steady + duration;
    while (now_.steady < end) {
      std::chrono::milliseconds stride = end - now_.steady;
      for (const ManualTimer* timer : timers_) {
        if (timer->due) stride = std::min(stride, *timer->due - now_.wall);
      }
      move_to({now_.wall + stride, now_.steady + stride});
      settle(lock, calls);
    }
  }

  void step(std::chrono::milliseconds change, Calls calls) {
    std::unique_lock lock{mutex_};
    settle(lock, calls);
    move_to({now_.wall + change, now_.steady});
    settle(lock, calls);
  }

private:
  /// Its data members are guarded by the clock's mutex.
  struct ManualTimer final : Timer {
    explicit ManualTimer(Impl& owner) : clock(owner) {
      const std::scoped_lock lock{clock.mutex_};
      clock.timers_.push_back(this);
    }
    ManualTimer(const ManualTimer&) = delete;
    ManualTimer& operator=(const ManualTimer&) = delete;
    ~ManualTimer() override {
      const std::scoped_lock lock{clock.mutex_};
      std::erase(clock.timers_, this);
      clock.changed_.notify_all();
    }

    void wait(std::optional<std::chrono::sys_seconds> time, bool calls_running) override {
      std::unique_lock lock{clock.mutex_};
      due = time;
      busy = calls_running;
      waiting = true;
      clock.changed_.notify_all();
      clock.changed_.wait(lock, [this] { return should_wake(); });
      waiting = false;
      interrupted = false;
    }

    void interrupt() override {
      const std::scoped_lock lock{clock.mutex_};
      interrupted = true;
      clock.changed_.notify_all();
    }

    [[nodiscard]] bool should_wake() const {
      return interrupted || (due && *due <= clock.now_.wall);
    }

    Impl& clock;
    std::optional<std::chrono::sys_seconds> due;
    bool busy = false;
    bool waiting = false;
    bool interrupted = false;
  };

  void move_to(Moment moment) {
    now_ = moment;
    for (ManualTimer* timer : timers_) timer->interrupted = true;
    changed_.notify_all();
  }

  /// Waits until every Scheduler has done all that is due.
  void settle(std::unique_lock<std::mutex>& lock, Calls calls) {
    const auto is_settled = [calls](const ManualTimer* timer) {
      if (timer->busy && calls == Calls::wait) return false;
      return timer->waiting && !timer->should_wake();
    };
    changed_.wait(lock, [&] { return std::ranges::all_of(timers_, is_settled); });
  }

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Moment now_;
  std::vector<ManualTimer*> timers_;
};

ManualClock::ManualClock(WallTime start) : impl_(std::make_unique<Impl>(start)) {}

ManualClock::~ManualClock() = default;

void ManualClock::advance(std::chrono::milliseconds duration, Calls calls) {
  if (duration < std::chrono::milliseconds::zero())
    throw std::invalid_argument{"cronx::ManualClock: only step() can move the clock back"};
  impl_->advance(duration, calls);
}

void ManualClock::step(std::chrono::milliseconds change, Calls calls) {
  impl_->step(change, calls);
}

Moment ManualClock::now() const { return impl_->now(); }

std::unique_ptr<Clock::Timer> ManualClock::make_timer() { return impl_->make_timer(); }

}  // namespace cronx
