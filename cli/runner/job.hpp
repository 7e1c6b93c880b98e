#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <cronx/actions.hpp>
#include <cronx/crontab.hpp>

#include "runner/program.hpp"
#include "store/store.hpp"

namespace cronx::cli {

/// A job, ready to run. `options.name` is the name that the user gave it, if any.
struct RunnableJob : Plan {
  /// For the log, the job's environment and the store.
  std::string name{};
  Zone shown_zone{};
  /// How the store is told about its times.
  JobDefinition definition{};
  /// The program and its arguments, or a crontab's one command as written.
  std::vector<std::string> command{};
  /// Whether the crontab itself, and not the command line, says that it is paused.
  bool switched_off = false;

  /// Null for a job from the command line.
  std::shared_ptr<const Crontab> crontab{};
  const Job* line = nullptr;

  /// The value that the crontab gives a variable for this job.
  std::optional<std::string> variable(std::string_view wanted) const;
  std::string shell() const;
};

using JobPointer = std::shared_ptr<const RunnableJob>;

/// Every plan that the runner gives its Dispatcher is a RunnableJob.
inline const RunnableJob& job_of(const Plan& plan) { return static_cast<const RunnableJob&>(plan); }
inline const RunnableJob& job_of(const Firing& firing) { return job_of(*firing.plan); }

/// What to start for an attempt, and for the hook that follows the last one.
Program attempt_program(const Firing& firing);
Program hook_program(const Firing& firing);

/// Gives each job its `name`. One that the user has not named is called after its program. If it is
/// locked, a digest of its times, its command and `directory` follows, which every replica works
/// out alike.
void name_jobs(std::vector<RunnableJob>& jobs, std::string_view directory);

}  // namespace cronx::cli
