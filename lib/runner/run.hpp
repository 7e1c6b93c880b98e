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
};

/// Puts a runner and its listeners together, and runs it to its end. Returns the exit status, and
/// throws Failure or ParseError if it cannot start.
[[nodiscard]] int run(sys::LinuxSystem& system, RunSettings settings);

}  // namespace cronx::runner
