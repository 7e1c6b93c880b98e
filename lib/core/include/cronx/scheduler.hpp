#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include <cronx/job_options.hpp>
#include <cronx/schedule.hpp>

namespace cronx {

class SchedulerCore;

struct TaskOptions {
  /// For a schedule with no zone of its own. The default is the system's.
  std::optional<Zone> zone{};
  /// Wait for Task::start().
  bool paused = false;
  /// When a time comes while the callback is still running. A callback cannot be stopped from
  /// outside, so `replace` is refused. With `allow`, it must be safe to call from several threads
  /// at once.
  Overlap overlap = Overlap::skip;
  Missed missed = Missed::once;
  /// Is given what the callback throws, on the same thread. Without it, the exception is discarded.
  /// The task goes on in either case.
  std::function<void(std::exception_ptr)> on_error{};
};

/// A handle to a scheduled callback. Copies refer to the same task, and dropping one does not end
/// it. Any thread may use it, the task's own callback included. Once the task is cancelled or its
/// Scheduler is gone, the calls do nothing.
class Task {
public:
  Task() = default;

  /// Resumes with the first time after now. Times that passed while it was stopped are not made up.
  void start() const;
  /// Pauses. It does not wait for a call that has already been given its thread.
  void stop() const;
  /// Stops for good, and lets go of the callback once it has returned.
  void cancel() const;
  /// Nothing if it is stopped or has no times left.
  std::optional<std::chrono::sys_seconds> next() const;

private:
  friend class SchedulerCore;
  Task(std::weak_ptr<SchedulerCore> core, std::uint64_t id) : core_(std::move(core)), id_(id) {}

  std::weak_ptr<SchedulerCore> core_;
  std::uint64_t id_ = 0;
};

/// What a callback is told, if it takes an argument.
struct Call {
  /// Its own task, for stopping itself.
  Task task;
  std::chrono::sys_seconds scheduled;
};

/// Runs callbacks on schedules in this process. What is due is decided as in `cronx run`.
///
///     cronx::Scheduler scheduler;
///     auto task = scheduler.schedule("0 6 * * *", [] { report(); }, {.zone = zone, .paused =
///     true}); task.start();
///
/// Each call has a thread of its own, so a slow or throwing callback holds up no other task. A step
/// of the clock or a suspend is noticed within 10 seconds. `@reboot` is one call, when the task is
/// first started.
class Scheduler {
public:
  using Callback = std::function<void(const Call&)>;

  Scheduler();
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  /// Starts nothing new and waits for running callbacks, so a callback must not destroy its
  /// Scheduler.
  ~Scheduler();

  /// Any thread may call these. They throw ParseError for a bad expression or system zone, and
  /// std::invalid_argument for an empty callback or Overlap::replace.
  Task schedule(const Schedule& schedule, Callback callback, TaskOptions options = {});
  Task schedule(const Schedule& schedule, std::function<void()> callback, TaskOptions options = {});
  template <typename Function>
  Task schedule(std::string_view expression, Function callback, TaskOptions options = {}) {
    return schedule(Schedule::parse(expression), std::move(callback), std::move(options));
  }

private:
  std::shared_ptr<SchedulerCore> core_;
};

}  // namespace cronx
