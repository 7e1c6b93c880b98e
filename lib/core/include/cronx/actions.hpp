#pragma once

// What a Dispatcher asks its driver to do, and what it reports. A driver picks out the actions that
// it cares about:
//
//     while (const auto action = dispatcher.next_action()) {
//       if (const auto* start = std::get_if<cronx::action::Start>(&*action)) launch(start->firing);
//       if (const auto* end = std::get_if<cronx::action::Ended>(&*action)) log(end->firing.status);
//     }

#include <chrono>
#include <cstdint>
#include <memory>
#include <variant>

#include <cronx/job_options.hpp>
#include <cronx/timetable.hpp>

namespace cronx {

/// When and how a job is run. What is run is the driver's business.
struct Plan {
  Schedule schedule;
  Zone zone;
  JobOptions options{};
};

using FiringId = std::uint64_t;

/// Why a job fires.
enum class Cause { schedule, start_up, catch_up, manual };
/// Why a process is being stopped, or was.
enum class Interruption { none, timeout, replaced, shutdown };

inline constexpr int timeout_status = 124;
/// The status of a run for which the system never had a free process.
inline constexpr int no_slot_status = 126;
/// The status of a process that exited with 0 after it was stopped for any reason but a timeout.
inline constexpr int stopped_status = 143;

/// One time of one job, from the moment it is due until it is skipped or its run and hook are over.
/// It has at most one process at once.
struct Firing {
  FiringId id = 0;
  JobId job = 0;
  /// A run keeps the plan that it began with, even if the job is changed or removed.
  std::shared_ptr<const Plan> plan{};
  Cause cause = Cause::schedule;
  /// The time without jitter. Unless is_for_a_time(), it is the second at which the job fired.
  std::chrono::sys_seconds scheduled{};
  /// Counted from 1. It is 0 until the run starts.
  std::int64_t attempt = 0;
  /// The status of the latest attempt that has ended.
  int status = 0;
  Interruption interruption = Interruption::none;
  /// From the start of the first attempt to the end of that one.
  std::chrono::milliseconds duration{};

  /// Whether it stands for one of the schedule's times, which a locked job must claim.
  [[nodiscard]] bool is_for_a_time() const {
    return cause == Cause::schedule || cause == Cause::catch_up;
  }
};

enum class SkipReason {
  overlap,       ///< The job is still running, and its queue, if it has one, is full.
  held,          ///< The store says that it is still running somewhere.
  taken,         ///< Another runner has the time.
  store_failed,  ///< The job's next time came before the store answered.
  withdrawn,     ///< The job was paused, removed or shut down while this waited.
  no_slot,       ///< The job's next time came before a process could be started for it.
  store_reset,   ///< The store has lost its data, so the time may have been run already.
};

enum class ClaimAnswer {
  won,
  taken,
  held,
  again,        ///< Ask again in a moment.
  failed,       ///< Ask again after a growing wait.
  store_reset,  ///< The store can no longer tell whether the time was claimed.
};

namespace action {

/// Claim the time in the store. Answer with Dispatcher::claimed().
struct Claim {
  Firing firing;
};
/// Start an attempt. Answer with Dispatcher::exited(), even if the program cannot be started, or at
/// once with Dispatcher::postpone().
struct Start {
  Firing firing;
};
/// Start `on_success` if the status is 0, else `on_failure`. Answer as for Start.
struct StartHook {
  Firing firing;
};
/// Ask the firing's process to end.
struct Terminate {
  Firing firing;
  Interruption why;
};
/// End the firing's process by force.
struct Kill {
  Firing firing;
};

// The rest are reports, and need no answer.

struct Queued {
  Firing firing;
};
/// The firing is over, and never started.
struct Skipped {
  Firing firing;
  SkipReason reason;
};
struct Retrying {
  Firing firing;
  std::chrono::milliseconds delay;
};
/// The run's last attempt has ended.
struct Ended {
  Firing firing;
};
struct HookEnded {
  Firing firing;
  int status;
};
struct TimesMissed {
  std::shared_ptr<const Plan> plan;
  Due due;
  /// Whether `due.time` fires.
  bool fires;
};
struct ClockStepped {
  /// Negative is back. A suspend looks like a step forward.
  std::chrono::seconds step;
};

}  // namespace action

using Action =
    std::variant<action::Claim, action::Start, action::StartHook, action::Terminate, action::Kill,
                 action::Queued, action::Skipped, action::Retrying, action::Ended,
                 action::HookEnded, action::TimesMissed, action::ClockStepped>;

}  // namespace cronx
