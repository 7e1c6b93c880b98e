#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <cronx/actions.hpp>
#include <cronx/timetable.hpp>

namespace cronx {

/// All the decisions of a runner: jitter, overlap, claims, timeouts, retries, hooks and shutting
/// down. It is handed the time and what has happened, and returns what to do. It reads no clock and
/// starts nothing, so it fits any event loop; `cronx run` and Scheduler are two such loops. It is
/// for one thread at a time.
///
/// Every time that comes due has exactly one outcome: it is started, or skipped with a reason, or
/// counted among the missed. A pause, a change, a removal and a shutdown all keep to that.
///
///     cronx::Dispatcher dispatcher{cronx::Moment::now(), seed};
///     dispatcher.add(1, std::make_shared<cronx::Plan>(cronx::Plan{schedule, zone}));
///     while (!dispatcher.finished()) {
///       wait_for_an_exit_or(dispatcher.next_wake(), dispatcher.next_deadline());
///       dispatcher.set_time(cronx::Moment::now());
///       for (const auto& [firing, status] : exits()) dispatcher.exited(firing, status);
///       while (const auto action = dispatcher.next_action()) std::visit(perform, *action);
///     }
class Dispatcher {
public:
  /// How far shutting down has gone. It never goes back.
  enum class Stage {
    running,
    /// Nothing new starts, retries included. Runs and their hooks finish.
    draining,
    /// Every process is terminated. A hook that starts now has `kill_after` as its timeout.
    stopping,
    /// Every process is killed, and no hook starts.
    killing,
  };

  /// What a postponed first attempt becomes if it never gets a process.
  enum class IfAbandoned {
    skipped,
    /// A run that fails with `no_slot_status`, for a driver that has announced its start.
    failed,
  };

  /// `seed` is for jitter.
  Dispatcher(Moment now, std::uint64_t seed);
  Dispatcher(Dispatcher&&) noexcept;
  Dispatcher& operator=(Dispatcher&&) noexcept;
  ~Dispatcher();

  /// Every other call takes place at the time last given here.
  void set_time(Moment now);
  [[nodiscard]] Moment now() const;

  /// The job's times are those after now. An id is never used for a second job, but a job that was
  /// removed may be added again, and then takes account of its runs that are still going.
  void add(JobId job, std::shared_ptr<const Plan> plan);
  /// Keeps the job's runs, its count of them, and whether it is paused.
  void change(JobId job, std::shared_ptr<const Plan> plan);
  /// Runs that have started go on.
  void remove(JobId job);
  /// Fires the job if it is `@reboot` or has `now` set: at once, or when it is first resumed.
  void start_up(JobId job);
  /// Fires the job for a time that has passed, unless it is paused.
  void catch_up(JobId job, std::chrono::sys_seconds time);
  /// Fires the job at once under its overlap policy, even if it is paused or has no runs left. That
  /// does not count towards `max_runs`. Nothing if the dispatcher is shutting down.
  std::optional<FiringId> run_now(JobId job);
  void set_paused(JobId job, bool paused);
  [[nodiscard]] bool is_paused(JobId job) const;
  /// Whether a run of the job is going or about to begin, even if the job has been removed.
  [[nodiscard]] bool is_busy(JobId job) const;
  /// The job's next time, or what it would be if it were not paused.
  [[nodiscard]] std::optional<std::chrono::sys_seconds> next_time(JobId job) const;

  /// Answers action::Claim. An answer for a firing that has been skipped since is ignored.
  void claimed(FiringId id, ClaimAnswer answer);
  void exited(FiringId id, int status);
  /// Answers action::Start or action::StartHook when the system has no room for another process.
  /// Nothing is started until a process exits or a moment has passed, and then the action comes
  /// again. An attempt waits in this way until its job's next time.
  void postpone(FiringId id, IfAbandoned outcome = IfAbandoned::skipped);

  /// Goes on to Stage::draining, and after `grace` to Stage::stopping if anything is still running.
  void drain(std::optional<std::chrono::milliseconds> grace = {});
  void stop();
  void kill();
  [[nodiscard]] Stage stage() const;

  /// Processes are started one at a time, so that a driver can attend to other things in a burst.
  [[nodiscard]] std::optional<Action> next_action();
  /// When to call next_action() again, by the wall clock and by the steady one: whichever comes
  /// first.
  [[nodiscard]] std::optional<std::chrono::sys_seconds> next_wake() const;
  [[nodiscard]] std::optional<SteadyTime> next_deadline() const;

  /// The firings that have a process now.
  [[nodiscard]] std::vector<Firing> running() const;
  /// Whether nothing is under way and nothing more will fire.
  [[nodiscard]] bool finished() const;

private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cronx
