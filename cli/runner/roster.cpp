#include "runner/roster.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <string>

namespace cronx::cli {
namespace {

using Key = std::string (*)(const RunnableJob&);

std::string loose_key(const RunnableJob& job) {
  return job.options.name.empty() ? '$' + job.command.front() : '#' + job.options.name;
}

std::string exact_key(const RunnableJob& job) {
  return loose_key(job) + '\n' + job.line->expression + '\n' + job.zone.name();
}

/// Moves entries from `old` to the empty places in `matched` whose job has the same key. Twins pair
/// in order.
void match(std::vector<std::optional<Roster::Entry>>& old, const std::vector<JobPointer>& jobs,
           std::vector<std::optional<Roster::Entry>>& matched, Key key) {
  std::multimap<std::string, std::size_t> places;
  for (std::size_t i = 0; i < old.size(); ++i) {
    if (old[i]) places.emplace(key(*old[i]->job), i);
  }
  for (std::size_t i = 0; i < jobs.size() && !places.empty(); ++i) {
    if (matched[i]) continue;
    const std::string wanted = key(*jobs[i]);
    const auto place = places.lower_bound(wanted);
    if (place == places.end() || place->first != wanted) continue;
    matched[i] = std::exchange(old[place->second], std::nullopt);
    places.erase(place);
  }
}

bool differs(const RunnableJob& a, const RunnableJob& b) {
  return a.schedule != b.schedule || a.zone != b.zone || a.options != b.options ||
         a.command != b.command || (b.options.lock && a.name != b.name);
}

}  // namespace

Roster::Roster(Dispatcher& dispatcher, PausedTimeHandler on_paused_time)
    : dispatcher_(dispatcher), on_paused_time_(std::move(on_paused_time)) {}

Roster::Changes Roster::replace(const std::vector<JobPointer>& jobs) {
  std::vector<std::optional<Entry>> old{entries_.begin(), entries_.end()};
  std::vector<std::optional<Entry>> matched(jobs.size());
  for (const Key key : {exact_key, loose_key}) match(old, jobs, matched, key);

  Changes changes;
  for (std::optional<Entry>& entry : old) {
    if (!entry) continue;
    settle_pause(*entry);
    dispatcher_.remove(entry->id);
    ++changes.removed;
  }
  entries_.clear();
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const JobPointer& job = jobs[i];
    const JobPointer before = matched[i] ? matched[i]->job : nullptr;
    Entry& entry = entries_.emplace_back(
        matched[i] ? *matched[i] : Entry{++last_id_, job, dispatcher_.now().second()});
    if (before) {
      settle_pause(entry);
      entry.job = job;
      dispatcher_.change(entry.id, job);
    } else {
      dispatcher_.add(entry.id, job);
      ++changes.added;
    }
    if (!before || before->switched_off != job->switched_off ||
        before->options.paused != job->options.paused) {
      set_paused(entry, job->switched_off || all_paused_.value_or(job->options.paused));
    }
    if (!before || differs(*before, *job)) changes.fresh.push_back(entry);
  }
  return changes;
}

bool Roster::toggle_pause() {
  const bool pausing = entries_.empty() ? !all_paused_.value_or(false)
                                        : std::ranges::any_of(entries_, [&](const Entry& entry) {
                                            return !dispatcher_.is_paused(entry.id);
                                          });
  const bool all_off =
      std::ranges::all_of(entries_, [](const Entry& entry) { return entry.job->switched_off; });
  for (Entry& entry : entries_) set_paused(entry, pausing || (entry.job->switched_off && !all_off));
  all_paused_ = pausing;
  return pausing;
}

void Roster::settle_pauses() {
  for (Entry& entry : entries_) settle_pause(entry);
}

void Roster::set_paused(Entry& entry, bool paused) {
  settle_pause(entry);
  dispatcher_.set_paused(entry.id, paused);
}

void Roster::settle_pause(Entry& entry) {
  const std::chrono::sys_seconds now = dispatcher_.now().second();
  const std::chrono::sys_seconds since = std::exchange(entry.paused_since, now);
  if (!entry.job->options.lock || !dispatcher_.is_paused(entry.id)) return;
  const auto latest = entry.job->schedule.prev(now + std::chrono::seconds{1}, entry.job->zone);
  if (latest && *latest > since) on_paused_time_(*entry.job, *latest);
}

}  // namespace cronx::cli
