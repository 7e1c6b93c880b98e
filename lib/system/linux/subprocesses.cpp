#include "system/linux/subprocesses.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <utility>

#include "system/linux/checked.hpp"
#include "system/linux/proc_files.hpp"
#include "system/linux/spawn.hpp"

namespace cronx::sys {
namespace {

std::error_code signal_group(pid_t leader, int number) {
  return ::kill(-leader, number) == 0 || errno == ESRCH ? std::error_code{} : last_error();
}

}  // namespace

Subprocesses::Subprocesses(EventLoop& loop, OutputStream& out, OutputStream& err)
    : out_pipes_(loop, out), reaper_(loop, [this] { reap(); }) {
  if (&err != &out) err_pipes_.emplace(loop, err);
  // Orphans come here as they would to PID 1, so the end of a whole group is heard without polling.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

std::expected<ProcessId, std::error_code> Subprocesses::spawn(const Program& program,
                                                              ProcessHandlers handlers) {
  PipeReader& out_reader = handlers.goes_to_err ? err_reader() : out_pipes_;
  const bool has_err_pipe = handlers.on_err && (err_pipes_ || handlers.keeps_streams_apart);
  PipeReader::WriteEnd out;
  PipeReader::WriteEnd err;
  try {
    if (handlers.on_out) out = out_reader.open(std::move(handlers.on_out));
    if (has_err_pipe) err = err_reader().open(std::move(handlers.on_err));
    const Descriptor& err_target = err.descriptor ? err.descriptor : out.descriptor;
    const pid_t pid = spawn_program(program, out.descriptor.get(), err_target.get());
    children_.emplace(pid, Child{std::move(handlers.on_exit), &out_reader, out.id, err.id});
    return pid;
  } catch (const std::system_error& error) {
    out_reader.close(out.id);
    err_reader().close(err.id);
    return std::unexpected{error.code()};
  }
}

std::error_code Subprocesses::terminate(ProcessId process) {
  const auto found = children_.find(process);
  if (found == children_.end()) return {};
  found->second.awaits_group = true;
  if (const std::error_code error = signal_group(process, SIGTERM)) return error;
  return signal_group(process, SIGCONT);  // A stopped process hears nothing until it is continued.
}

std::error_code Subprocesses::kill(ProcessId process) {
  const auto found = children_.find(process);
  if (found == children_.end()) return {};
  found->second.awaits_group = false;
  reaper_.set(SteadyTime{});  // If only the rest of its group was left, no SIGCHLD need come.
  return signal_group(process, SIGKILL);
}

void Subprocesses::close_pipes() {
  out_pipes_.close_all();
  if (err_pipes_) err_pipes_->close_all();
}

std::string Subprocesses::identify(ProcessId process) { return process_identity(process); }

void Subprocesses::reap() {
  int status = 0;
  for (pid_t pid = 0; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
    const auto found = children_.find(pid);
    if (found == children_.end()) continue;
    found->second.status =
        WIFEXITED(status) ? WEXITSTATUS(status) : exit_after_signal(WTERMSIG(status));
    lingering_.push_back(pid);
  }
  for (const ProcessId process : std::exchange(lingering_, {})) {
    if (!try_finish(process)) lingering_.push_back(process);
  }
}

bool Subprocesses::try_finish(ProcessId process) {
  if (children_.at(process).awaits_group && ::kill(-process, 0) == 0) return false;
  Child child = std::move(children_.extract(process).mapped());
  limit_.release();
  child.out_reader->drain(child.out);
  err_reader().drain(child.err);
  child.on_exit(child.status.value_or(0));
  return true;
}

}  // namespace cronx::sys
