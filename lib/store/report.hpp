#pragma once

// What `cronx status` learns from a store.

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/run.hpp"

namespace cronx::store {

struct RunReport {
  enum class State { running, succeeded, failed, lost };

  Run run;
  State state;
  /// For a run that succeeded or failed.
  std::optional<RunResult> result;

  [[nodiscard]] bool timed_out() const;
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
  /// The latest time that is older than 60 s and the jitter, if no runner has dealt with it or with
  /// a later one.
  std::optional<std::chrono::sys_seconds> overdue{};
  /// Whether the latest time was passed over by a runner that is paused, and run by no other.
  bool paused = false;
  /// How long a run has been going, if it seems that it will never end and it keeps the job from
  /// running.
  std::optional<std::chrono::seconds> stuck_for{};
};

struct Health {
  enum class State { ok, paused, failed, overdue, stuck, unreadable };

  State state = State::ok;
  /// Empty for a job that is simply well.
  std::string reason{};

  [[nodiscard]] bool is_healthy() const { return state == State::ok || state == State::paused; }
};

/// The reason shows times in `job.zone`.
[[nodiscard]] Health health_of(const JobReport& job);

[[nodiscard]] std::string_view name_of(Health::State state);
[[nodiscard]] std::string_view name_of(RunReport::State state);

}  // namespace cronx::store
