#include <cronx/timetable.hpp>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include <cronx/time.hpp>

namespace cronx {

using namespace std::chrono_literals;
using std::chrono::milliseconds;
using std::chrono::seconds;
using std::chrono::sys_seconds;

Moment Moment::now() {
  // Rounding down is what keeps a job from starting early.
  return {std::chrono::floor<milliseconds>(std::chrono::system_clock::now()),
          std::chrono::floor<milliseconds>(std::chrono::steady_clock::now())};
}

class Timetable::Impl {
public:
  explicit Impl(Moment now) : now_(now) {}

  Moment now() const { return now_; }

  seconds set_time(Moment now) {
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

  void set(JobId job, const Schedule& schedule, const Zone& zone, sys_seconds until) {
    Entry& entry =
        entries_.try_emplace(job, Entry{schedule, zone, until, now_.second()}).first->second;
    if (entry.schedule != schedule || entry.zone != zone || entry.until != until) {
      entry.done = std::max(entry.done, now_.second());
    }
    entry.schedule = schedule;
    entry.zone = zone;
    entry.until = until;
    requeue(job, entry);
  }

  void remove(JobId job) {
    const auto found = entries_.find(job);
    if (found == entries_.end()) return;
    if (const auto wake = found->second.wake) queue_.erase({*wake, job});
    entries_.erase(found);
  }

  void set_paused(JobId job, bool paused) {
    const auto found = entries_.find(job);
    if (found == entries_.end() || found->second.paused == paused) return;
    Entry& entry = found->second;
    entry.paused = paused;
    entry.done = std::max(entry.done, now_.second());
    requeue(job, entry);
  }

  std::optional<sys_seconds> next_time(JobId job) const {
    const auto found = entries_.find(job);
    if (found == entries_.end()) return std::nullopt;
    const Entry& entry = found->second;
    return entry.paused ? entry.next_after(std::max(entry.done, now_.second())) : entry.wake;
  }

  std::optional<sys_seconds> next_wake() const {
    if (queue_.empty()) return std::nullopt;
    return queue_.begin()->first;
  }

  std::optional<Due> take_due() {
    while (!queue_.empty() && queue_.begin()->first <= now_.second()) {
      if (const auto due = take_due(queue_.begin()->second)) return due;
    }
    return std::nullopt;
  }

  std::optional<Due> take_due(JobId job) {
    const auto found = entries_.find(job);
    if (found == entries_.end()) return std::nullopt;
    Entry& entry = found->second;
    if (!entry.wake || *entry.wake > now_.second()) return std::nullopt;
    std::optional<Due> due;
    if (!entry.paused) due = collect(job, entry, *entry.wake);
    entry.done = now_.second();
    requeue(job, entry);
    return due;
  }

private:
  /// A step back of up to this much repeats no time of any schedule.
  static constexpr seconds small_step = 1min;
  /// A larger step back is taken for the correction of a wrong clock, as it is by Debian's cron.
  static constexpr seconds correction = 3h;

  /// A machine that boots in 1970 misses decades. Counting stops at about this many times for all
  /// jobs together.
  static constexpr std::int64_t counting_budget = 2'000'000;
  static constexpr std::int64_t least_counted = 1'000;

  struct Entry {
    Schedule schedule;
    Zone zone;
    sys_seconds until;
    /// Every time up to this one is dealt with.
    sys_seconds done;
    bool paused = false;
    /// Its place in the queue. A paused job is queued for its last time, so that a driver learns
    /// when there is nothing more to wait for.
    std::optional<sys_seconds> wake{};

    std::optional<sys_seconds> next_after(sys_seconds time) const {
      const auto next = schedule.next(time, zone);
      return next && *next <= until ? next : std::nullopt;
    }
  };

  void requeue(JobId job, Entry& entry) {
    if (entry.wake) queue_.erase({*entry.wake, job});
    entry.wake = entry.next_after(entry.done);
    if (entry.wake && entry.paused) entry.wake = entry.schedule.prev(entry.until + 1s, entry.zone);
    if (entry.wake) queue_.emplace(*entry.wake, job);
  }

  /// Finds the latest time that has come, counting those from `first` on that lie before it.
  Due collect(JobId job, const Entry& entry, sys_seconds first) const {
    const sys_seconds end = std::min(entry.until, now_.second());
    const std::int64_t limit =
        std::max<std::int64_t>(least_counted, counting_budget / std::ssize(entries_));
    Due due{.job = job, .time = first};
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

  Moment now_;
  std::unordered_map<JobId, Entry> entries_;
  std::set<std::pair<sys_seconds, JobId>> queue_;
};

Timetable::Timetable(Moment now) : impl_(std::make_unique<Impl>(now)) {}
Timetable::Timetable(Timetable&&) noexcept = default;
Timetable& Timetable::operator=(Timetable&&) noexcept = default;
Timetable::~Timetable() = default;

seconds Timetable::set_time(Moment now) { return impl_->set_time(now); }
Moment Timetable::now() const { return impl_->now(); }

void Timetable::set(JobId job, const Schedule& schedule, const Zone& zone,
                    std::optional<sys_seconds> until) {
  impl_->set(job, schedule, zone, std::min(until.value_or(latest_time), latest_time));
}

void Timetable::remove(JobId job) { impl_->remove(job); }
void Timetable::set_paused(JobId job, bool paused) { impl_->set_paused(job, paused); }
std::optional<sys_seconds> Timetable::next_time(JobId job) const { return impl_->next_time(job); }
std::optional<sys_seconds> Timetable::next_wake() const { return impl_->next_wake(); }
std::optional<Due> Timetable::take_due() { return impl_->take_due(); }
std::optional<Due> Timetable::take_due(JobId job) { return impl_->take_due(job); }

}  // namespace cronx
