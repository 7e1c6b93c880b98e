#include <cronx/timetable.hpp>

#include <algorithm>

#include <cronx/time.hpp>

namespace cronx {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;
using std::chrono::seconds;
using std::chrono::sys_seconds;

constexpr seconds small_step = 1min;
constexpr seconds correction = 3h;

/// A machine that boots in 1970 misses decades. Counting stops at about this many times for all
/// jobs together.
constexpr std::int64_t counting_budget = 2'000'000;
constexpr std::int64_t least_counted = 1'000;

}  // namespace

Moment Moment::now() {
  // Rounding down is what keeps a job from starting early.
  return {std::chrono::floor<milliseconds>(std::chrono::system_clock::now()),
          std::chrono::floor<milliseconds>(std::chrono::steady_clock::now())};
}

std::optional<sys_seconds> Timetable::Entry::next_after(sys_seconds time) const {
  const auto next = schedule.next(time, zone);
  return next && *next <= until ? next : std::nullopt;
}

seconds Timetable::set_time(Moment now) {
  const milliseconds elapsed = std::max(now.steady - now_.steady, 0ms);
  const seconds step = std::chrono::round<seconds>(now.wall - now_.wall - elapsed);
  now_ = now;
  if (-step <= small_step) return step;
  for (auto& [job, entry] : entries_) {
    if (-step <= correction && entry.schedule.is_fixed_time()) continue;
    entry.done = std::min(entry.done, now_.second());
    requeue(job, entry);
  }
  return step;
}

void Timetable::set(JobId job, const Schedule& schedule, const Zone& zone,
                    std::optional<sys_seconds> until) {
  const sys_seconds last = std::min(until.value_or(latest_time), latest_time);
  Entry& entry =
      entries_.try_emplace(job, Entry{schedule, zone, last, now_.second()}).first->second;
  if (entry.schedule != schedule || entry.zone != zone || entry.until != last) {
    entry.done = std::max(entry.done, now_.second());
  }
  entry.schedule = schedule;
  entry.zone = zone;
  entry.until = last;
  requeue(job, entry);
}

void Timetable::remove(JobId job) {
  const auto found = entries_.find(job);
  if (found == entries_.end()) return;
  if (const auto wake = found->second.wake) queue_.erase({*wake, job});
  entries_.erase(found);
}

void Timetable::set_paused(JobId job, bool paused) {
  const auto found = entries_.find(job);
  if (found == entries_.end() || found->second.paused == paused) return;
  Entry& entry = found->second;
  entry.paused = paused;
  entry.done = std::max(entry.done, now_.second());
  requeue(job, entry);
}

std::optional<sys_seconds> Timetable::next_time(JobId job) const {
  const auto found = entries_.find(job);
  if (found == entries_.end()) return std::nullopt;
  const Entry& entry = found->second;
  return entry.paused ? entry.next_after(std::max(entry.done, now_.second())) : entry.wake;
}

std::optional<sys_seconds> Timetable::next_wake() const {
  if (queue_.empty()) return std::nullopt;
  return queue_.begin()->first;
}

std::optional<Due> Timetable::take_due() {
  while (!queue_.empty() && queue_.begin()->first <= now_.second()) {
    const JobId job = queue_.begin()->second;
    Entry& entry = entries_.at(job);
    const auto due = entry.paused ? std::nullopt : std::optional{collect(job, entry)};
    entry.done = now_.second();
    requeue(job, entry);
    if (due) return due;
  }
  return std::nullopt;
}

void Timetable::requeue(JobId job, Entry& entry) {
  if (entry.wake) queue_.erase({*entry.wake, job});
  entry.wake = entry.next_after(entry.done);
  if (entry.wake && entry.paused) entry.wake = entry.schedule.prev(entry.until + 1s, entry.zone);
  if (entry.wake) queue_.emplace(*entry.wake, job);
}

Due Timetable::collect(JobId job, const Entry& entry) const {
  const sys_seconds end = std::min(entry.until, now_.second());
  const std::int64_t limit =
      std::max<std::int64_t>(least_counted, counting_budget / std::ssize(entries_));
  Due due{.job = job, .time = queue_.begin()->first};
  while (due.time < end) {
    const auto next = entry.schedule.next(due.time, entry.zone);
    if (!next || *next > end) break;
    if (due.missed == limit) {
      due.missed_more = true;
      due.time = entry.schedule.prev(end + 1s, entry.zone).value_or(*next);
      break;
    }
    due.time = *next;
    ++due.missed;
  }
  due.late = now_.wall - due.time > allowed_lateness;
  if (due.late) ++due.missed;
  return due;
}

}  // namespace cronx
