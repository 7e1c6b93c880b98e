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

/// This many jobs may use the reserve too, so that where other programs keep a limit nearly full,
/// one long job does not hold up all the rest.
constexpr std::int64_t few_jobs = 4;
/// A job is expected to need a shell and a short pipeline.
constexpr std::int64_t processes_for_a_job = 4;
/// Jobs that have just started need this long to start their own children, and so to be counted.
constexpr std::chrono::milliseconds settling_interval{50};
constexpr std::chrono::seconds credit_lifetime{1};

constexpr std::int64_t unlimited = std::numeric_limits<int>::max();

/// How many more processes fit under the tightest limit.
struct Headroom {
  void apply_limit(std::int64_t limit, std::int64_t used) {
    total = std::min(total, limit - used);
    outside_reserve = std::min(outside_reserve, limit - limit / 4 - used);
  }

  std::int64_t total = unlimited;
  /// A quarter of each limit is reserved for what running jobs will start later.
  std::int64_t outside_reserve = unlimited;
};

void apply_user_limit(Headroom& room) {
  rlimit limit{};
  // The kernel does not hold root to this limit.
  if (getuid() == 0 || getrlimit(RLIMIT_NPROC, &limit) != 0 || limit.rlim_cur >= unlimited) {
    return;
  }
  const auto most = static_cast<std::int64_t>(limit.rlim_cur);
  // Counting one user's threads is slow, and needless if all users' together are far from the
  // limit.
  const std::int64_t total = total_threads().value_or(0);
  room.apply_limit(most, total < most / 4 ? total : threads_of_user(getuid()));
}

/// The limit of each group from `group` up to the root of the hierarchy at `mount` applies.
void apply_group_limits(Headroom& room, const std::string& mount, std::string group) {
  while (true) {
    if (const auto most = whole_number(kernel_file(mount + group + "/pids.max"))) {
      const auto used = whole_number(kernel_file(mount + group + "/pids.current"));
      room.apply_limit(*most, used.value_or(0));
    }
    const std::size_t parent_end = group.rfind('/');
    if (parent_end == std::string::npos) return;
    group.resize(parent_end);
  }
}

Headroom measure_headroom() {
  Headroom room;
  apply_user_limit(room);
  // Each line is "ID:CONTROLLERS:PATH". Version 2 of the hierarchy names no controllers.
  const std::string groups = kernel_file("/proc/self/cgroup");
  for (const std::string_view line : split(groups, '\n')) {
    const auto parts = split(line, ':');
    if (parts.size() != 3 || !(parts[1].empty() || parts[1] == "pids")) continue;
    const std::string mount = parts[1].empty() ? "/sys/fs/cgroup" : "/sys/fs/cgroup/pids";
    apply_group_limits(room, mount, std::string{parts[2]});
  }
  return room;
}

/// How many more jobs may start. `unsettled` of the running ones may have yet to start children.
std::int64_t jobs_that_fit(Headroom room, std::int64_t running, std::int64_t unsettled) {
  const auto fitting_in = [&](std::int64_t processes) {
    return processes / processes_for_a_job - unsettled;
  };
  return std::max(fitting_in(room.outside_reserve),
                  std::min(fitting_in(room.total), few_jobs - running));
}

}  // namespace

bool ProcessLimit::admit(std::size_t running) {
  const auto now = std::chrono::steady_clock::now();
  const auto age = now - measured_at_;
  while (!recent_starts_.empty() && now - recent_starts_.front() > settling_interval) {
    recent_starts_.pop_front();
  }
  // A lone job always starts, since there is no other whose end it could wait for.
  const bool is_checked = running > 0;
  if (is_checked && (age > credit_lifetime || (credit_ <= 0 && age > settling_interval))) {
    const auto others = static_cast<std::int64_t>(running);
    credit_ = jobs_that_fit(measure_headroom(), others,
                            std::min<std::int64_t>(std::ssize(recent_starts_), others));
    measured_at_ = now;
  }
  if (is_checked && credit_ <= 0) return false;
  --credit_;
  recent_starts_.push_back(now);
  return true;
}

void ProcessLimit::release() { ++credit_; }

std::size_t share_of_descriptors(std::size_t wanted) {
  constexpr rlim_t shares = 12;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return wanted;
  return std::clamp<std::size_t>(limit.rlim_cur / shares, 2, wanted);
}

}  // namespace cronx::sys
