#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include <cronx/actions.hpp>
#include <cronx/timetable.hpp>

namespace cronx {

/// All the decisions of a runner: jitter, overlap, claims, timeouts, retries, hooks and shutting
/// down. It is handed the time and what has happened, and returns what to do. It reads no clock and
/// starts nothing, so it fits any event loop; `cronx run` and Scheduler are two such loops. It is
/// for one thread at a time.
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
    draining,  ///< Nothing new starts, retries included. Runs and their hooks finish.
    stopping,  ///< Every process is terminated. A hook that starts now has `kill_after` as its
               ///< timeout.
    killing,   ///< Every process is killed, and no hook starts.
  };

  /// `seed` is for jitter.
  Dispatcher(Moment now, std::uint64_t seed);

  /// Every other call takes place at the time last given here.
  void set_time(Moment now);
  Moment now() const { return timetable_.now(); }

  /// The job's times are those after now. An id is never used for a second job.
  void add(JobId job, std::shared_ptr<const Plan> plan);
  /// Keeps the job's runs, its count of them, and whether it is paused.
  void change(JobId job, std::shared_ptr<const Plan> plan);
  /// Runs that have started go on.
  void remove(JobId job);
  /// Fires the job if it is `@reboot` or has `now` set: at once, or when it is first resumed.
  void start_up(JobId job);
  /// Fires the job for a time that has passed, unless it is paused.
  void catch_up(JobId job, std::chrono::sys_seconds time);
  void set_paused(JobId job, bool paused);
  bool is_paused(JobId job) const;
  /// The job's next time, or what it would be if it were not paused.
  std::optional<std::chrono::sys_seconds> next_time(JobId job) const;

  void claimed(FiringId id, ClaimAnswer answer);
  void exited(FiringId id, int status);

  /// Goes on to Stage::draining, and after `grace` to Stage::stopping if anything is still running.
  void drain(std::optional<std::chrono::milliseconds> grace = {});
  void stop();
  void kill();
  Stage stage() const { return stage_; }

  /// Due jobs are taken one at a time, so that a driver can attend to other things in a long burst.
  std::optional<Action> next_action();
  /// When to call next_action() again, by the wall clock and by the steady one: whichever comes
  /// first.
  std::optional<std::chrono::sys_seconds> next_wake() const;
  std::optional<SteadyTime> next_deadline() const;

  /// The firings that have a process now.
  std::vector<Firing> running() const;
  /// Whether nothing is under way and nothing more will fire.
  bool finished() const;

private:
  enum class Phase { jitter, queued, claiming, claim_wait, attempt, retry_wait, hook };

  struct Progress : Firing {
    Phase phase = Phase::jitter;
    std::optional<SteadyTime> deadline{};
    SteadyTime began{};
    /// The latest wait between claims, and then between attempts.
    std::chrono::milliseconds backoff{};
    Interruption stopping = Interruption::none;

    /// The part that drivers are told.
    const Firing& facts() const { return *this; }
  };

  struct JobState {
    std::shared_ptr<const Plan> plan;
    std::int64_t runs_started = 0;
    bool paused = false;
    bool removed = false;
    /// Its firings, but for those that have gone on to their hooks.
    std::set<FiringId> firings{};
  };

  // From a due time to the start of its run: dispatcher.cpp.
  void enter_times(JobId job, const JobState& state);
  bool accepts_runs(const JobState& state) const;
  Progress* find_in_phase(const JobState& state, std::initializer_list<Phase> phases);
  void fire(const Due& due);
  Progress& create(JobId job, Cause cause, std::chrono::sys_seconds scheduled);
  void admit(Progress& firing);
  void admit_queued(JobId job);
  void claim(Progress& firing);
  void claim_later(Progress& firing, std::chrono::milliseconds wait);
  void skip(Progress& firing, SkipReason reason);
  void withdraw_waiting(const JobState& state);
  void detach(const Progress& firing);
  void erase(Progress& firing);
  void enter(Progress& firing, Phase phase, std::optional<std::chrono::milliseconds> wait = {});
  void expire(Progress& firing);

  // From there on: dispatcher_runs.cpp.
  void begin_run(Progress& firing);
  void begin_attempt(Progress& firing);
  void end_attempt(Progress& firing, int status);
  void end_run(Progress& firing);
  void interrupt(Progress& firing, Interruption why);
  void force(Progress& firing);
  void shut_down(Stage stage);
  std::vector<FiringId> ids_in_phase(std::initializer_list<Phase> phases) const;

  Timetable timetable_;
  std::unordered_map<JobId, JobState> jobs_;
  std::set<JobId> awaiting_start_up_;
  std::map<FiringId, Progress> firings_;
  std::set<std::pair<SteadyTime, FiringId>> deadlines_;
  std::deque<Action> actions_;
  std::optional<SteadyTime> grace_ends_;
  std::mt19937_64 random_;
  FiringId last_id_ = 0;
  Stage stage_ = Stage::running;
};

}  // namespace cronx
