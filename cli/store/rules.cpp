#include "store/rules.hpp"

#include <algorithm>

#include <cronx/english.hpp>

namespace cronx::cli::rules {
namespace {

using namespace std::chrono_literals;
using std::chrono::sys_seconds;

/// A time is overdue when it has waited this long, and runners' clocks are expected to agree this
/// well.
constexpr auto lateness_allowed = 60s;

/// A claim this far ahead of the store's clock comes from a wrong clock. It binds only runners that
/// are also well ahead, or the others would fall silent when they reached its times. The two limits
/// lie hours apart, so that runners near either one still exclude each other.
constexpr auto far_ahead = 3h;
constexpr auto well_ahead = 1h;

/// A run this young is not yet an overlap: see Claim::again.
constexpr auto settling_time = 500ms;

constexpr std::chrono::days retention{400};

sys_seconds in_seconds(StoreTime time) { return std::chrono::floor<std::chrono::seconds>(time); }

/// In either direction, so that setting the store's clock back cannot prolong a hold.
bool is_within(std::chrono::milliseconds limit, StoreTime then, StoreTime store_now) {
  return std::chrono::abs(store_now - then) < limit;
}

bool is_running(const RunEntry& entry, StoreTime store_now) {
  return !entry.result && is_within(hold_duration, entry.renewed, store_now);
}

RunEntry* find_entry(Record& record, const Run& run) {
  const auto found =
      std::ranges::find(record.runs, run.id, [](const RunEntry& entry) { return entry.run.id; });
  return found == record.runs.end() ? nullptr : &*found;
}

void add_entry(Record& record, const RunEntry& entry, StoreTime store_now) {
  auto& runs = record.runs;
  runs.push_back(entry);
  const auto is_over = [&](const RunEntry& other) { return !is_running(other, store_now); };
  while (static_cast<std::size_t>(std::ranges::count_if(runs, is_over)) > history_length) {
    runs.erase(std::ranges::find_if(runs, is_over));
  }
  if (runs.size() > max_recorded_runs) runs.erase(runs.begin());
}

bool has_claim_in(const Record& record, TimeSet::Span span, sys_seconds now, StoreTime store_now) {
  return record.claimed.intersects(span) ||
         (now > store_now + well_ahead && record.claimed_early.intersects(span));
}

/// Whether a runner has dealt with `time`, or with a later one that is not far beyond `now`.
bool is_dealt_with(const Record& record, sys_seconds time, sys_seconds now, StoreTime store_now) {
  const TimeSet::Span span{time, now + lateness_allowed};
  return time <= record.since || has_claim_in(record, span, now, store_now) ||
         record.skipped.intersects(span);
}

/// The job exists at `now`. This undoes a start that a fast clock put in the future, and lets no
/// slow clock move it into the past.
void note_existence(Record& record, sys_seconds now, StoreTime store_now) {
  record.since = std::min(record.since, std::max(now, in_seconds(store_now)));
}

/// What the runs of others make of an exclusive claim.
Claim contest(const Record& record, const Run& run, StoreTime store_now) {
  Claim outcome = Claim::won;
  for (const RunEntry& entry : record.runs) {
    if (entry.run.id == run.id || !is_running(entry, store_now)) continue;
    if (!is_within(settling_time, entry.began, store_now)) return Claim::busy;
    outcome = Claim::again;
  }
  return outcome;
}

/// A runner's own zone may be one that has no name, such as a POSIX rule in TZ.
Zone zone_called(const std::string& name) {
  if (const auto zone = Zone::try_named(name)) return *zone;
  const Zone local = Zone::local();
  return local.name() == name ? local : Zone::named(name);
}

Schedule schedule_of(const JobDefinition& job) {
  return Schedule::parse(job.expression, {job.dialect, job.seed, job.dst_gap, job.dst_repeat});
}

/// A job's times. Throws ParseError.
struct Times {
  explicit Times(const JobDefinition& job)
      : schedule(schedule_of(job)), zone(zone_called(job.zone)), until(job.until) {}

  std::optional<sys_seconds> next(sys_seconds after) const {
    const auto time = schedule.next(after, zone);
    return until && time > until ? std::nullopt : time;
  }
  std::optional<sys_seconds> latest(sys_seconds limit) const {
    return schedule.prev(std::min(limit, until.value_or(limit)) + 1s, zone);
  }

  Schedule schedule;
  Zone zone;
  std::optional<sys_seconds> until;
};

/// Whether the latest time of `job` was a time of `before` too, however the two are spelled.
bool continues(const JobDefinition& before, const JobDefinition& job, sys_seconds now) {
  if (before.expression.empty()) return false;
  try {
    const auto time = Times{job}.latest(now);
    return !time || Times{before}.latest(*time) == time;
  } catch (const ParseError&) {
    return false;
  }
}

RunReport::State state_of(const RunEntry& entry, StoreTime store_now) {
  using State = RunReport::State;
  if (entry.result) return entry.result->status == 0 ? State::succeeded : State::failed;
  return is_running(entry, store_now) ? State::running : State::lost;
}

}  // namespace

void define(Record& record, const JobDefinition& job, sys_seconds now, StoreTime store_now) {
  JobDefinition kept = job;
  // The seed may be a whole command line, secrets and all, so it is stored only where it matters.
  kept.seed.clear();
  if (schedule_of(kept) != schedule_of(job)) kept.seed = job.seed;

  if (!continues(record.job, kept, now)) record.since = now;
  record.job = kept;
  note_existence(record, now, store_now);
  record.written = store_now;
}

std::optional<sys_seconds> missed_time(const Record& record, sys_seconds now, StoreTime store_now) {
  const auto time = Times{record.job}.latest(now);
  if (!time || record.paused == time || is_dealt_with(record, *time, now, store_now))
    return std::nullopt;
  return time;
}

Claim claim(Record& record, const Run& run, ClaimOptions options, StoreTime store_now) {
  const auto time = run.scheduled;
  if (const RunEntry* own = find_entry(record, run)) {
    if (own->result) return Claim::taken;
  } else if (time) {
    if (has_claim_in(record, {*time, *time}, run.started, store_now)) return Claim::taken;
    if (options.catching_up && is_dealt_with(record, *time, run.started, store_now))
      return Claim::taken;
  }

  const Claim outcome = options.exclusive ? contest(record, run, store_now) : Claim::won;
  if (outcome == Claim::busy) {
    release(record, run);
    if (time) pass_over(record, *time, Passed::skipped, store_now);
  }
  if (outcome != Claim::won) return outcome;

  if (time) {
    TimeSet& claims = *time > store_now + far_ahead ? record.claimed_early : record.claimed;
    claims.insert(*time, in_seconds(store_now));
    note_existence(record, *time, store_now);
  }
  renew(record, run, store_now);
  return Claim::won;
}

void renew(Record& record, const Run& run, StoreTime store_now) {
  if (RunEntry* entry = find_entry(record, run)) {
    entry->renewed = store_now;
  } else {
    add_entry(record, {run, store_now, store_now}, store_now);
  }
}

void finish(Record& record, const Run& run, RunResult result, StoreTime store_now) {
  const RunEntry* entry = find_entry(record, run);
  if (entry != nullptr && entry->result) return;
  const StoreTime began = entry != nullptr ? entry->began : store_now;
  release(record, run);
  add_entry(record, {run, began, store_now, result}, store_now);
}

void release(Record& record, const Run& run) {
  std::erase_if(record.runs,
                [&](const RunEntry& entry) { return entry.run.id == run.id && !entry.result; });
}

void pass_over(Record& record, sys_seconds time, Passed reason, StoreTime store_now) {
  if (reason == Passed::paused) {
    record.paused = time;
  } else {
    record.skipped.insert(time, in_seconds(store_now));
  }
}

JobReport report(const Record& record, sys_seconds now, StoreTime store_now) {
  JobReport job{.name = record.name, .definition = record.job};
  for (const RunEntry& entry : record.runs)
    job.runs.push_back({entry.run, state_of(entry, store_now), entry.result});
  std::ranges::reverse(job.runs);
  try {
    const Times times{record.job};
    job.description = explain(times.schedule);
    job.zone = times.zone;
    job.next = times.next(now);
    const auto due = times.latest(now - lateness_allowed -
                                  std::chrono::ceil<std::chrono::seconds>(record.job.jitter));
    if (due && !is_dealt_with(record, *due, now, store_now)) job.overdue = due;
  } catch (const ParseError& error) {
    job.problem = std::string{"its times cannot be worked out here: "} + error.what();
  }
  return job;
}

bool is_abandoned(const Record& record, StoreTime store_now) {
  if (record.written + retention > store_now) return false;
  try {
    // A job that runs only in leap years is silent for longer than that.
    const auto next = Times{record.job}.next(in_seconds(record.written));
    return !next || *next + retention < store_now;
  } catch (const ParseError&) {
    return false;
  }
}

}  // namespace cronx::cli::rules
