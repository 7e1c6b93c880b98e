#include "runner/processes.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>

namespace cronx::cli {
namespace {

int signal_group(pid_t leader, int number) {
  return ::kill(-leader, number) == 0 || errno == ESRCH ? 0 : errno;
}

}  // namespace

Processes::Processes(Streams& streams) : streams_(streams) {
  // Orphans come here as they would to PID 1, so the end of a whole group is heard without polling.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void Processes::start(FiringId firing, Program program, const std::optional<Labels>& labels) {
  Relay::Inlet out;
  Relay::Inlet err;
  if (labels) {
    out = streams_.out().relay.open(labels->out);
    // One pipe for both keeps the order in which the job wrote.
    if (&streams_.err() != &streams_.out()) err = streams_.err().relay.open(labels->err);
    program.out = out.write_end.get();
    program.err = err.write_end ? err.write_end.get() : program.out;
  }
  const pid_t pid = spawn(program);
  children_.emplace(firing, Child{pid, out.id, err.id});
  living_.emplace(pid, firing);
}

int Processes::terminate(FiringId firing) {
  const auto found = children_.find(firing);
  if (found == children_.end()) return 0;
  found->second.awaits_group = true;
  const int error = signal_group(found->second.pid, SIGTERM);
  signal_group(found->second.pid,
               SIGCONT);  // A stopped process hears nothing until it is continued.
  return error;
}

int Processes::kill(FiringId firing) {
  const auto found = children_.find(firing);
  if (found == children_.end()) return 0;
  found->second.awaits_group = false;
  return signal_group(found->second.pid, SIGKILL);
}

std::vector<Processes::Exit> Processes::reap() {
  int status = 0;
  for (pid_t pid = 0; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
    const auto job = living_.extract(pid);
    if (!job) continue;
    children_.at(job.mapped()).status =
        WIFEXITED(status) ? WEXITSTATUS(status) : exit_after_signal(WTERMSIG(status));
    exited_.push_back(job.mapped());
  }

  std::vector<Exit> exits;
  std::erase_if(exited_, [&](FiringId firing) {
    const Child& child = children_.at(firing);
    if (child.awaits_group && ::kill(-child.pid, 0) == 0) return false;
    streams_.out().relay.drain(child.out);
    streams_.err().relay.drain(child.err);
    exits.push_back({firing, child.status});
    children_.erase(firing);
    return true;
  });
  for (Stream& stream : streams_) stream.outlet.flush();
  return exits;
}

}  // namespace cronx::cli
