#pragma once

// Callbacks on schedules, in this process.
//
//     cronx::Scheduler scheduler;
//     const cronx::Task report = scheduler.schedule(
//         "0 6 * * *", [mailer = std::make_unique<Mailer>()] { mailer->send_report(); },
//         {.zone = cronx::Zone::named("Asia/Kolkata"), .on_error = log_exception});
//     report.reschedule("0 7 * * MON-FRI");
//
//     scheduler.schedule("@every 30s", [](const cronx::Call& call) {
//       if (queue_is_empty()) call.task.stop();
//     });

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include <cronx/clock.hpp>
#include <cronx/detail/callbacks.hpp>
#include <cronx/job_options.hpp>
#include <cronx/schedule.hpp>

namespace cronx {

namespace detail {
class SchedulerCore;
}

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
  /// Any function of a std::exception_ptr. It is given what the callback throws, on the same
  /// thread. If there is none, or it throws too, a line on standard error says so. The task goes on
  /// in each case. Copies of these options share a function that can only be moved.
  detail::Handler<std::exception_ptr> on_error{};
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

  /// Goes on with the times of another schedule that come after now, of which `@reboot` has none.
  /// The task keeps its options and any running call, and stays stopped if it is. Throws ParseError
  /// for a bad expression or system zone, and then changes nothing.
  void reschedule(const Schedule& schedule) const;
  void reschedule(std::string_view expression) const;

  /// Nothing if it is stopped or has no times left.
  [[nodiscard]] std::optional<std::chrono::sys_seconds> next() const;

private:
  friend class detail::SchedulerCore;
  Task(std::weak_ptr<detail::SchedulerCore> core, std::uint64_t id)
      : core_(std::move(core)), id_(id) {}

  std::weak_ptr<detail::SchedulerCore> core_;
  std::uint64_t id_ = 0;
};

/// What a callback is told, if it takes an argument.
struct Call {
  /// Its own task, for stopping or rescheduling itself.
  Task task;
  std::chrono::sys_seconds scheduled;
};

/// A function that takes a Call or nothing. It need not be copyable.
template <typename Function>
concept TaskFunction = detail::callable_with_or_without<Function, const Call&>;

/// Runs callbacks on schedules. What is due is decided as in `cronx run`.
///
/// Each call has a thread of its own, so a slow or throwing callback holds up no other task. The
/// scheduler sleeps until its next time, and a step of the clock or a resume wakes it at once.
/// `@reboot` is one call, when the task is first started.
class Scheduler {
public:
  using Callback = std::move_only_function<void(const Call&)>;

  /// Both throw std::system_error if the system refuses a thread or a timer.
  Scheduler();
  /// `clock` must outlive the scheduler.
  explicit Scheduler(Clock& clock);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  /// Starts nothing new and waits for running callbacks, so a callback must not destroy its
  /// Scheduler.
  ~Scheduler();

  /// Any thread may call these. They throw ParseError for a bad expression or system zone, and
  /// std::invalid_argument for an empty callback or Overlap::replace. The task runs whether or not
  /// its handle is kept.
  template <TaskFunction Function>
  Task schedule(const Schedule& schedule, Function callback, TaskOptions options = {}) {
    return add(schedule, detail::taking<const Call&>(std::move(callback)), std::move(options));
  }
  template <TaskFunction Function>
  Task schedule(std::string_view expression, Function callback, TaskOptions options = {}) {
    return schedule(Schedule::parse(expression), std::move(callback), std::move(options));
  }

private:
  Task add(const Schedule& schedule, Callback callback, TaskOptions options);

  std::shared_ptr<detail::SchedulerCore> core_;
};

}  // namespace cronx
