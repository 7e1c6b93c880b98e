#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>

#include <cronx/dispatcher.hpp>

#include "runner/file_watch.hpp"
#include "runner/job_source.hpp"
#include "runner/log.hpp"
#include "runner/processes.hpp"
#include "runner/roster.hpp"
#include "runner/store_worker.hpp"
#include "runner/streams.hpp"
#include "runner/waiter.hpp"

namespace cronx::cli {

struct RunnerOptions {
  LogOptions log{};
  std::optional<std::chrono::milliseconds> grace{};
  /// Relay a crontab's output without labels.
  bool raw = false;
  bool watch = false;
  /// Of the labels on standard output. Those on standard error have the log's.
  Style out_style{};
  std::optional<std::string> store{};
};

/// The loop of `cronx run`: it tells a Dispatcher what has happened, and does what that says.
class Runner {
public:
  /// Throws Failure or ParseError for all that can be known to be wrong before the first run.
  Runner(const JobSource& source, RunnerOptions options);

  /// Returns the exit status.
  int run();

private:
  // Taking on jobs: runner_jobs.cpp.
  void begin();
  void introduce(const std::vector<Roster::Entry>& entries, const std::vector<std::string>& notes,
                 Log::Loss loss);
  void reload();
  void toggle_pause();

  // The loop: runner.cpp.
  void wait();
  void answer(int signal);
  void shut_down(std::string_view cause);
  void stop(std::string_view cause, int status);
  void reap();
  void take_store_replies();
  void check_streams();
  /// False if it broke off with more to do.
  bool dispatch();
  bool done();
  void wind_up();
  int exit_status();

  void perform(const action::Claim& claim);
  void perform(const action::Start& start);
  void perform(const action::StartHook& hook);
  void perform(const action::Terminate& terminate);
  void perform(const action::Kill& kill);
  void perform(const action::Skipped& skipped);
  void perform(const action::Queued& queued);
  void perform(const action::Ended& ended);
  void perform(const action::TimesMissed& missed);
  /// The news that is only logged.
  template <typename News>
  void perform(const News& news);
  void launch(const Firing& firing, const Program& program);
  /// Tells the store that the runner has seen a time and is not running it now.
  void pass_over(const Firing& firing);
  void report_error(std::string job, std::string message);

  const JobSource& source_;
  RunnerOptions options_;
  std::optional<FileWatch> watch_;
  LoadedJobs loaded_;
  Dispatcher dispatcher_;
  Roster roster_;
  std::optional<StoreWorker> store_;
  Streams streams_;
  Log log_;
  Processes processes_;
  std::optional<Waiter> waiter_;

  std::set<std::string> notes_told_;
  bool reload_wanted_ = false;
  /// A reload left nothing to run. The next one may bring something, so that is no reason to exit.
  bool emptied_ = false;
  bool terminated_ = false;
  bool wound_up_ = false;
  int last_status_ = 0;
  std::optional<int> stop_status_;
  /// When to stop waiting for a reader or a store that takes nothing, and how much had been written
  /// by then.
  std::optional<SteadyTime> patience_ends_;
  std::uint64_t bytes_written_ = 0;
};

}  // namespace cronx::cli
