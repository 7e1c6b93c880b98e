#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <cronx/actions.hpp>
#include <cronx/crontab.hpp>

#include "store/run.hpp"
#include "system/system.hpp"

namespace cronx::runner {

/// The variable that names the store. It may hold a password, so no job gets it.
inline constexpr const char* store_variable = "CRONX_STORE";

/// What a job has only if it comes from a crontab.
struct CrontabLine {
  std::size_t number = 1;
  std::string expression{};
  ShellCommand command{};
  /// All of the crontab's variables, which its jobs share. The first `variable_count` apply.
  std::shared_ptr<const std::vector<Variable>> variables{};
  std::size_t variable_count = 0;
  /// Whether the crontab itself, and not the command line, says that the job is paused.
  bool switched_off = false;
};

/// All that a runner needs to know of one job.
struct JobSpec {
  /// Its `options.name` is the name that the user gave, if any.
  Plan plan;
  /// For the log, the job's environment and the store.
  std::string name{};
  /// The program and its arguments, or a crontab's one command as it is written.
  std::vector<std::string> command{};
  /// For a crontab's command, and for hooks.
  std::string shell = "/bin/sh";
  /// The zone that the log shows its times in.
  Zone shown_zone{};
  /// For a locked job: how the store is told about its times.
  store::JobDefinition definition{};
  /// A crontab's jobs have their output relayed. Others write straight to cronx's streams.
  std::optional<CrontabLine> line{};

  [[nodiscard]] const JobOptions& options() const { return plan.options; }
};

using JobPointer = std::shared_ptr<const JobSpec>;

/// What to start for an attempt, and for the hook that follows the last one.
[[nodiscard]] sys::Program attempt_program(const JobSpec& job, const Firing& firing);
[[nodiscard]] sys::Program hook_program(const JobSpec& job, const Firing& firing);

}  // namespace cronx::runner
