#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <cronx/dispatcher.hpp>

#include "runner/job.hpp"

namespace cronx::cli {

/// The jobs in force, and which of them a pause or a new version of the crontab affects.
class Roster {
public:
  struct Entry {
    JobId id;
    JobPointer job;
    std::chrono::sys_seconds paused_since{};
  };

  struct Changes {
    /// New jobs, and those whose times, command or options are new.
    std::vector<Entry> fresh;
    std::int64_t added = 0;
    std::int64_t removed = 0;
  };

  /// Is told the latest time of a locked job that passed during a pause.
  using PausedTimeHandler = std::function<void(const RunnableJob&, std::chrono::sys_seconds)>;

  Roster(Dispatcher& dispatcher, PausedTimeHandler on_paused_time);

  const std::vector<Entry>& entries() const { return entries_; }

  /// A job carries on from the old one that has its name; or, unnamed, its schedule and command; or
  /// else just its command. So an edit does not let a job overlap with itself.
  Changes replace(const std::vector<JobPointer>& jobs);

  /// Pauses all if any is active. Otherwise resumes all but those that the crontab switches off, or
  /// these too if there are no others. Returns whether it paused.
  bool toggle_pause();
  /// Reports the paused times so far, as before an exit.
  void settle_pauses();

private:
  void set_paused(Entry& entry, bool paused);
  void settle_pause(Entry& entry);

  Dispatcher& dispatcher_;
  PausedTimeHandler on_paused_time_;
  std::vector<Entry> entries_;
  JobId last_id_ = 0;
  /// What the last toggle_pause() did, which jobs that are added later follow.
  std::optional<bool> all_paused_;
};

}  // namespace cronx::cli
