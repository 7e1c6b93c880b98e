#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "system/linux/event_loop.hpp"
#include "system/linux/pipe_reader.hpp"
#include "system/linux/process_limit.hpp"

namespace cronx::sys {

/// The runner's children: its jobs and hooks, and the orphans that they leave. Only this waits for
/// a child, so reaping an orphan can never take a job's status.
class Subprocesses final : public Processes {
public:
  /// `out` and `err` may be one stream.
  Subprocesses(EventLoop& loop, OutputStream& out, OutputStream& err);

  [[nodiscard]] bool has_room() override { return limit_.admit(children_.size()); }
  [[nodiscard]] std::expected<ProcessId, std::error_code> spawn(const Program& program,
                                                                ProcessHandlers handlers) override;
  std::error_code terminate(ProcessId process) override;
  std::error_code kill(ProcessId process) override;
  void close_pipes() override;
  [[nodiscard]] std::string identify(ProcessId process) override;

  /// Call this on SIGCHLD.
  void reap();

private:
  struct Child {
    std::move_only_function<void(int)> on_exit;
    PipeReader* out_reader;
    PipeReader::PipeId out = 0;
    PipeReader::PipeId err = 0;
    /// It has been sent TERM, and has not ended while any of its group lives.
    bool awaits_group = false;
    /// Set when the process itself has exited.
    std::optional<int> status{};
  };

  PipeReader& err_reader() { return err_pipes_ ? *err_pipes_ : out_pipes_; }
  /// Reports the end of a child that has exited, unless its group is still awaited.
  bool try_finish(ProcessId process);

  PipeReader out_pipes_;
  std::optional<PipeReader> err_pipes_;
  LoopTimer reaper_;
  ProcessLimit limit_;
  /// The number of a process is not used again while its group exists.
  std::unordered_map<ProcessId, Child> children_;
  /// The children that have exited before the rest of their group.
  std::vector<ProcessId> lingering_;
};

}  // namespace cronx::sys
