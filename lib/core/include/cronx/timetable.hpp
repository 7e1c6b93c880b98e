#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

#include <cronx/schedule.hpp>

namespace cronx {

using WallTime = std::chrono::sys_time<std::chrono::milliseconds>;
using SteadyTime = std::chrono::time_point<std::chrono::steady_clock, std::chrono::milliseconds>;

/// One reading of both clocks. Schedules follow the wall clock, and waits follow the steady one.
/// When the two disagree about how much time has passed, the wall clock was stepped or the machine
/// was suspended.
struct Moment {
  WallTime wall{};
  SteadyTime steady{};

  [[nodiscard]] static Moment now();
  [[nodiscard]] std::chrono::sys_seconds second() const {
    return std::chrono::floor<std::chrono::seconds>(wall);
  }
};

/// The caller chooses each job's id.
using JobId = std::uint64_t;

/// A time that is noticed later than this is missed.
inline constexpr std::chrono::seconds allowed_lateness{60};

/// All of one job's times that have come since it was last asked about.
struct Due {
  JobId job = 0;
  /// The latest of them.
  std::chrono::sys_seconds time{};
  /// Whether `time` is itself missed. Any earlier ones are.
  bool late = false;
  std::int64_t missed = 0;
  /// There were too many to count without holding other jobs up, and `missed` is a lower bound.
  bool missed_more = false;
};

/// Says what is due, for any number of schedules: never early, and never twice. It is handed the
/// time and reads no clock. A firing costs one search and one update of an ordered queue.
///
///     cronx::Timetable timetable{cronx::Moment::now()};
///     timetable.set(1, schedule, zone);
///     while (const auto wake = timetable.next_wake()) {
///       std::this_thread::sleep_until(*wake);
///       timetable.set_time(cronx::Moment::now());
///       while (const auto due = timetable.take_due()) run(due->job);
///     }
class Timetable {
public:
  explicit Timetable(Moment now);
  Timetable(Timetable&&) noexcept;
  Timetable& operator=(Timetable&&) noexcept;
  ~Timetable();

  /// Returns how far the wall clock was stepped since the last call; negative is back. After a step
  /// back of up to a minute nothing repeats. Up to 3 hours, only fixed-time schedules repeat
  /// nothing. Beyond that, all start again from the new time.
  std::chrono::seconds set_time(Moment now);
  [[nodiscard]] Moment now() const;

  /// Adds a job or changes it. Its times are those after now, up to and including `until`.
  void set(JobId job, const Schedule& schedule, const Zone& zone,
           std::optional<std::chrono::sys_seconds> until = {});
  void remove(JobId job);
  /// The times that pass during a pause are never due.
  void set_paused(JobId job, bool paused);

  /// The job's next time, or what it would be if it were not paused.
  [[nodiscard]] std::optional<std::chrono::sys_seconds> next_time(JobId job) const;
  /// When take_due() should next be called. Nothing if no job, paused or not, has a time left.
  [[nodiscard]] std::optional<std::chrono::sys_seconds> next_wake() const;
  /// One job that is due, the longest overdue first.
  [[nodiscard]] std::optional<Due> take_due();
  /// What is due of one job. Changing, pausing or removing a job discards that, so ask first.
  [[nodiscard]] std::optional<Due> take_due(JobId job);

private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cronx
