#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "runner/job.hpp"

namespace cronx::cli {

struct LoadedJobs {
  std::vector<JobPointer> jobs;
  /// The zone of the log's own times.
  Zone zone;
  /// What the user should be told once, though it stops nothing.
  std::vector<std::string> notes{};
};

/// Turns the command line, and the crontab that it names, into jobs.
class JobSource {
public:
  /// Throws Failure if the command line gives neither one job nor a crontab.
  explicit JobSource(const Arguments& arguments);

  /// The crontab, as it was given.
  const std::optional<std::string>& path() const { return path_; }
  /// Whether it is a file that can be read twice, as a pipe cannot.
  bool can_reload() const;

  /// Throws Failure or ParseError.
  LoadedJobs load() const;

private:
  const Arguments& arguments_;
  std::optional<std::string> path_;
  std::chrono::sys_seconds started_;
};

}  // namespace cronx::cli
