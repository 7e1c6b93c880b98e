#pragma once

// The terms in which runners and the store speak of jobs and runs.

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <cronx/schedule.hpp>

namespace cronx::store {

/// A run that is not renewed for this long, by the store's clock, is lost and blocks no one.
inline constexpr std::chrono::seconds hold_duration{20};
inline constexpr std::chrono::seconds renewal_interval{5};

/// What it takes to work out a job's times. The first five are given to Schedule::parse.
struct JobDefinition {
  std::string expression;
  Dialect dialect = Dialect::cron;
  std::string seed{};
  std::optional<DstGap> dst_gap{};
  std::optional<DstRepeat> dst_repeat{};
  /// The zone that the job runs in: a name, a POSIX rule, or else a path.
  std::string zone = "UTC";
  std::chrono::milliseconds jitter{};
  std::optional<std::chrono::sys_seconds> until{};

  bool operator==(const JobDefinition&) const = default;
};

/// One run, as its runner describes it from the claim on.
struct Run {
  /// A random number, by which the store tells a repeated request from a rival's.
  std::uint64_t id = 0;
  /// Nothing for a run at start-up, which claims no time.
  std::optional<std::chrono::sys_seconds> scheduled{};
  /// By the runner's clock.
  std::chrono::sys_seconds started{};
  std::string host{};

  // These two are recorded only until the run ends.
  bool has_timeout = false;
  /// One word that identifies the job's process on its machine, once it has one.
  std::string process{};

  bool operator==(const Run&) const = default;
};

/// Whether a Run::process is alive on this machine.
using ProcessProbe = std::function<bool(std::string_view process)>;

struct RunResult {
  /// The last attempt's status: 0 is success, 124 a timeout, 128+n a signal.
  int status = 0;
  std::chrono::milliseconds duration{};

  bool operator==(const RunResult&) const = default;
};

struct ClaimOptions {
  /// Do not start while any runner, this one included, has a run of the job going.
  bool exclusive = false;
  /// The time has passed, and is not wanted if a later one has been run since.
  bool catching_up = false;
};

enum class Claim {
  /// Start the job. The time is claimed for good, and the run is held.
  won,
  /// Another runner has the time.
  taken,
  /// A run is still going. The store has noted the time as skipped.
  busy,
  /// A run began a moment ago, most likely for another time on a runner with another clock, and may
  /// be over at once. Claim the same Run again in about 50 ms. After half a second that run makes
  /// the answer `busy`.
  again,
  /// The store lost its data after the time was due, so another runner may have had it.
  reset,
};

/// Why a runner left a time alone. Other runners can still claim it, but none makes it up later.
enum class Passed { skipped, paused };

/// The times of a job that passed with no runner up.
struct Unclaimed {
  std::chrono::sys_seconds latest{};
  /// How many there are, the latest included.
  std::int64_t count = 1;
  /// There were too many to count, and `count` is a lower bound.
  bool more = false;
};

}  // namespace cronx::store
