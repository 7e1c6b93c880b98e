#include "system/linux/process_limit.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <limits>
#include <string>

#include "core/text/text.hpp"
#include "system/linux/proc_files.hpp"

namespace cronx::sys {
namespace {

/// This many jobs start with no look at the limits, so that the usual case costs nothing.
constexpr std::size_t unchecked_jobs = 4;
/// A job is expected to need a shell and a short pipeline.
constexpr std::int64_t processes_for_a_job = 4;
/// Jobs that have just started need this long to start their own children, and so to be counted.
constexpr std::chrono::milliseconds settling_interval{50};
constexpr std::chrono::seconds credit_lifetime{1};

constexpr std::int64_t unlimited = std::numeric_limits<int>::max();

/// A quarter of a limit is left for what running jobs will start later.
std::int64_t spare_under(std::int64_t limit, std::int64_t used) { return limit - limit / 4 - used; }

std::int64_t spare_for_user() {
  rlimit limit{};
  // The kernel does not hold root to this limit.
  if (getuid() == 0 || getrlimit(RLIMIT_NPROC, &limit) != 0 || limit.rlim_cur >= unlimited) {
    return unlimited;
  }
  const auto most = static_cast<std::int64_t>(limit.rlim_cur);
  // Counting one user's threads is slow, and needless if all users' together are far from the
  // limit.
  const std::int64_t total = total_threads().value_or(0);
  return spare_under(most, total < most / 4 ? total : threads_of_user(getuid()));
}

/// The limit of each group from `group` up to the root of the hierarchy at `mount` applies.
std::int64_t spare_in_groups(const std::string& mount, std::string group) {
  std::int64_t spare = unlimited;
  while (true) {
    if (const auto most = whole_number(kernel_file(mount + group + "/pids.max"))) {
      const auto used = whole_number(kernel_file(mount + group + "/pids.current"));
      spare = std::min(spare, spare_under(*most, used.value_or(0)));
    }
    const std::size_t parent_end = group.rfind('/');
    if (parent_end == std::string::npos) return spare;
    group.resize(parent_end);
  }
}

std::int64_t spare_processes() {
  std::int64_t spare = spare_for_user();
  // Each line is "ID:CONTROLLERS:PATH". Version 2 of the hierarchy names no controllers.
  const std::string groups = kernel_file("/proc/self/cgroup");
  for (const std::string_view line : split(groups, '\n')) {
    const auto parts = split(line, ':');
    if (parts.size() != 3 || !(parts[1].empty() || parts[1] == "pids")) continue;
    const std::string mount = parts[1].empty() ? "/sys/fs/cgroup" : "/sys/fs/cgroup/pids";
    spare = std::min(spare, spare_in_groups(mount, std::string{parts[2]}));
  }
  return spare;
}

}  // namespace

bool ProcessLimit::admit(std::size_t running) {
  const auto now = std::chrono::steady_clock::now();
  const auto age = now - measured_at_;
  const bool is_checked = running >= unchecked_jobs;
  if (is_checked && (age > credit_lifetime || (credit_ <= 0 && age > settling_interval))) {
    credit_ = spare_processes() / processes_for_a_job;
    measured_at_ = now;
  }
  if (is_checked && credit_ <= 0) return false;
  --credit_;
  return true;
}

void ProcessLimit::release() { ++credit_; }

}  // namespace cronx::sys
