#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <cronx/actions.hpp>

#include "runner/program.hpp"
#include "runner/streams.hpp"

namespace cronx::cli {

/// The runner's children: its jobs and hooks, and the orphans that they leave. Only this waits for
/// a child, so reaping an orphan can never take a job's status.
class Processes {
public:
  struct Exit {
    FiringId firing;
    int status;
  };

  struct Labels {
    std::string out;
    std::string err;
  };

  explicit Processes(Streams& streams);

  /// With labels, even empty ones, output is relayed. Without, the process writes to cronx's own
  /// streams. Throws std::system_error.
  void start(FiringId firing, Program program, const std::optional<Labels>& labels);
  /// These signal the whole process group, and return 0 or an errno.
  int terminate(FiringId firing);
  int kill(FiringId firing);

  /// Collects those that have ended. A process that was asked to end is not counted as ended while
  /// others of its group live, until they are killed.
  std::vector<Exit> reap();

private:
  struct Child {
    pid_t pid;
    Outlet::Writer out;
    Outlet::Writer err;
    bool awaits_group = false;
    int status = 0;
  };

  Streams& streams_;
  std::unordered_map<FiringId, Child> children_;
  std::unordered_map<pid_t, FiringId> living_;
  std::vector<FiringId> exited_;
};

}  // namespace cronx::cli
