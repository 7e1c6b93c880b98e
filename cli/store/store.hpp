#pragma once

// What runners share so that each scheduled time runs once between them. docs/clusters.md has the
// guarantee.
//
// A runner uses a Store like this, for each job that has --lock:
//
//  At start   Store store{store_location(arguments)}, then register_job(). A StoreError here ends
//  the
//             program. Register again when a reload adds or changes the job. Leave `store_variable`
//             out of the environment of jobs and hooks, and never print the location: it may hold a
//             password.
//  Catch-up   register_job() returns the time that was missed, if any. With --catch-up, treat it as
//  a time
//             that is due, with ClaimOptions::catching_up set.
//  Each time  Wait out the jitter, make one Run with new_run() from the time *without* jitter, and
//  claim()
//             it. Start the job only on Claim::won. Runs from --now and @reboot go the same way,
//             with no time. For a time that the runner itself decides not to run, call pass_over().
//             A queued time may be claimed when it is queued (then renew it while it waits) or when
//             it starts.
//  Running    renew() every `renewal_interval`, through retries and their waits.
//  After      finish(), and let it return before the job's next claim() and before exit. If a run
//  was won,
//             or may have been, and will not be started, release() it instead.
//  On failure Any call may throw StoreError, and may have taken effect all the same, because a
//  reply can be
//             lost. Every call is safe to repeat with the same arguments, and reconnects by itself.
//             claim: log, and repeat with the *same* Run until the job's next time; then release()
//             it. renew: log, and let the job go on. finish: log, and repeat; unrecorded, the run
//             shows as lost. release and pass_over: nothing need be done.
//
// Calls block, for a few seconds if a server is silent and for longer if a name server or a disk
// is, so make them on a worker thread. A Store is for one thread at a time.

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <cronx/schedule.hpp>

#include "options.hpp"

namespace cronx::cli {

inline constexpr const char* store_variable = "CRONX_STORE";

/// --store, else CRONX_STORE. Nothing means the default directory, for which a job's derived name
/// must include the working directory.
std::optional<std::string> store_location(const Arguments& arguments);

/// The message names the store and the cause, is safe to print, and never holds a password.
class StoreError : public Failure {
public:
  using Failure::Failure;
};

/// A run that is not renewed for this long, by the store's clock, is lost and blocks no one.
inline constexpr std::chrono::seconds hold_duration{20};
inline constexpr std::chrono::seconds renewal_interval{5};

/// What it takes to work out a job's times. The first five are what Schedule::parse was given.
struct JobDefinition {
  std::string expression;
  Dialect dialect = Dialect::cron;
  std::string seed{};
  std::optional<DstGap> dst_gap{};
  std::optional<DstRepeat> dst_repeat{};
  /// Zone::name() of the zone that the job runs in.
  std::string zone = "UTC";
  std::chrono::milliseconds jitter{};
  std::optional<std::chrono::sys_seconds> until{};

  bool operator==(const JobDefinition&) const = default;
};

/// One runner's bid for one run. The id is how the store knows a repeated call from a rival's.
struct Run {
  std::uint64_t id = 0;
  /// Nothing for --now and @reboot, which claim no time.
  std::optional<std::chrono::sys_seconds> scheduled{};
  std::chrono::sys_seconds started{};
  std::string host{};

  bool operator==(const Run&) const = default;
};

/// A run on this host, with a random id. `now` is the runner's clock, and is recorded as the start.
Run new_run(std::optional<std::chrono::sys_seconds> scheduled, std::chrono::sys_seconds now);

struct RunResult {
  /// Of the last attempt: 0 is success, 124 a timeout, 128+n a signal.
  int status = 0;
  std::chrono::milliseconds duration{};

  bool operator==(const RunResult&) const = default;
};

struct ClaimOptions {
  /// For --overlap skip: do not start while any runner, this one included, has a run of the job
  /// going.
  bool exclusive = false;
  /// The time came from register_job(), and is not wanted if a later one has been run since.
  bool catching_up = false;
};

enum class Claim {
  won,    ///< Start the job. The time is claimed for good, and the run is held.
  taken,  ///< Another runner has the time. This is no run, and no failure.
  busy,   ///< A run is still going: an overlap skip. The store has noted it, so pass_over() is not
          ///< needed.
  /// A run began a moment ago, most likely for another time on a runner with another clock, and may
  /// be over at once. Claim the same Run again in about 50 ms. That run turns this into `busy`
  /// after half a second.
  again,
};

/// Why a runner left a time alone. Other runners can still claim it, but --catch-up will not make
/// it up.
enum class Passed {
  skipped,  ///< By --overlap or --missed skip. `status` counts the time as dealt with.
  paused,   ///< `status` counts it as overdue. Only the latest one matters, so once a pause is
            ///< enough.
};

struct RunReport {
  enum class State { running, succeeded, failed, lost };

  Run run;
  State state;
  /// For a run that succeeded or failed.
  std::optional<RunResult> result;
};

struct JobReport {
  std::string name;
  /// Why the record, or the schedule in it, cannot be read. Empty if it can.
  std::string problem{};
  JobDefinition definition{};
  std::string description{};
  Zone zone{};
  /// Newest first.
  std::vector<RunReport> runs{};
  std::optional<std::chrono::sys_seconds> next{};
  /// The latest time that is over 60 s and the jitter old, if no runner has dealt with it or a
  /// later one.
  std::optional<std::chrono::sys_seconds> overdue{};
};

class Backend;

/// Jobs are known by name, which may be any bytes.
class Store {
public:
  /// Checks the location's form. Nothing is created or contacted until it is needed. Throws
  /// StoreError.
  explicit Store(const std::optional<std::string>& location);
  explicit Store(std::unique_ptr<Backend> backend);
  ~Store();

  /// The path, or the URL without its user and password. Safe to print.
  std::string description() const;

  /// Must succeed before the next five are called for that name. Returns the job's latest time up
  /// to `now`, if it passed with no runner there. A job that is new, or whose times have changed,
  /// has missed nothing.
  std::optional<std::chrono::sys_seconds> register_job(const std::string& name,
                                                       const JobDefinition& job,
                                                       std::chrono::sys_seconds now);
  Claim claim(const std::string& name, const Run& run, ClaimOptions options = {});
  void renew(const std::string& name, const Run& run);
  /// Records the result and ends the hold.
  void finish(const std::string& name, const Run& run, RunResult result);
  /// Ends the hold of a run that never started, if it has one. Its time stays claimed.
  void release(const std::string& name, const Run& run);
  void pass_over(const std::string& name, std::chrono::sys_seconds time, Passed reason);

  /// These two write nothing. The list is in order of name.
  std::optional<JobReport> report(const std::string& name, std::chrono::sys_seconds now);
  std::vector<JobReport> reports(std::chrono::sys_seconds now);
  /// Removes a job's record, damaged or not. False if there was none.
  bool forget(const std::string& name);

private:
  class Records;
  std::unique_ptr<Records> records_;
};

}  // namespace cronx::cli
