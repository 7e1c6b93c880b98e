#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

#include <cronx/timetable.hpp>

namespace cronx {

/// Where a Scheduler reads the time and waits. Any thread may call it.
class Clock {
public:
  /// One Scheduler's way to wait.
  class Timer {
  public:
    virtual ~Timer() = default;

    /// Blocks until the wall clock reaches `time`, if there is one, or is stepped, or until
    /// interrupt() is called. It may return sooner. `calls_running` says whether any callback has
    /// yet to return, so that a simulated clock can stand still for it.
    virtual void wait(std::optional<std::chrono::sys_seconds> time, bool calls_running) = 0;
    /// Ends the present wait(), or if there is none, the next. Any thread may call it.
    virtual void interrupt() = 0;
  };

  virtual ~Clock() = default;

  [[nodiscard]] virtual Moment now() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Timer> make_timer() = 0;

  /// The machine's own clock.
  [[nodiscard]] static Clock& system();
};

/// A clock that moves only when it is told to, for tests that need not wait.
///
///     using namespace std::chrono;
///     cronx::ManualClock clock{sys_days{2027y / 1 / 1}};
///     cronx::Scheduler scheduler{clock};
///     int calls = 0;
///     scheduler.schedule("*/10 * * * *", [&] { ++calls; }, {.zone = cronx::Zone::utc()});
///     clock.advance(1h);
///     assert(calls == 6);
///
/// Several schedulers may share it. Tasks that are due at the same instant still run side by side.
class ManualClock final : public Clock {
public:
  /// What advance() and step() do about the callbacks that are running.
  enum class Calls : std::uint8_t {
    wait,           ///< They return before the clock moves on, so a call takes no time.
    leave_running,  ///< For a callback that blocks, or that moves the clock itself.
  };

  explicit ManualClock(WallTime start);
  ManualClock(const ManualClock&) = delete;
  ManualClock& operator=(const ManualClock&) = delete;
  ~ManualClock() override;

  /// Lets time pass, stopping at each time that is due on the way, the last instant included.
  /// With no duration it only waits for what is due now. Throws std::invalid_argument for a
  /// negative one.
  void advance(std::chrono::milliseconds duration, Calls calls = Calls::wait);
  /// Moves the wall clock in one jump, forward or back, as a suspend or a correction does.
  void step(std::chrono::milliseconds change, Calls calls = Calls::wait);

  [[nodiscard]] Moment now() const override;
  [[nodiscard]] std::unique_ptr<Timer> make_timer() override;

private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cronx
