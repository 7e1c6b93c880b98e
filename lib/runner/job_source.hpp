#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/job_spec.hpp"

namespace cronx::runner {

struct JobList {
  std::vector<JobPointer> jobs;
  /// The zone of the log's own times.
  Zone zone{};
  /// What the user should be told once, though it stops nothing.
  std::vector<std::string> notes{};
};

/// Where a runner gets its jobs. Loading throws Failure or ParseError.
class JobSource {
public:
  virtual ~JobSource() = default;

  /// What messages call the crontabs. Nothing for one job from the command line.
  [[nodiscard]] virtual std::optional<std::string> path() const = 0;
  [[nodiscard]] virtual std::vector<std::string> watched_paths() const = 0;
  /// Whether it is a file that can be read twice, as a pipe cannot.
  [[nodiscard]] virtual bool can_reload() const = 0;
  [[nodiscard]] virtual JobList load() = 0;

  /// The files that the jobs' zones came from.
  [[nodiscard]] virtual std::vector<std::string> zone_files() const = 0;
  /// The jobs that were last loaded, under the rules that those files have now. Nothing if no rule
  /// has changed.
  [[nodiscard]] virtual std::optional<JobList> reload_zones() = 0;
};

}  // namespace cronx::runner
