#pragma once

#include <optional>
#include <string>

#include "runner/console.hpp"
#include "runner/job_loader.hpp"
#include "runner/runner.hpp"
#include "system/linux_system.hpp"

namespace cronx::runner {

struct RunSettings {
  JobSettings jobs;
  RunnerSettings runner;
  ConsoleSettings console;
  /// Nothing is the default directory.
  std::optional<std::string> store;
  /// Where to serve /health and /metrics, as `[HOST:]PORT`.
  std::optional<std::string> listen;
};

/// Puts a runner and its listeners together, and runs it to its end. Returns the exit status, and
/// throws Failure or ParseError if it cannot start.
[[nodiscard]] int run(sys::LinuxSystem& system, RunSettings settings);

/// Writes why a runner could not start as the one event of a JSON log.
void log_failure_as_json(sys::System& system, std::string message);

}  // namespace cronx::runner
