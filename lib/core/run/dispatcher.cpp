// Jobs, and the way from a due time to the start of its run: jitter, then overlap, then the claim.

#include <cronx/dispatcher.hpp>

#include <algorithm>

namespace cronx {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;
using std::chrono::sys_seconds;

/// A smaller step may be no more than a delay between the readings of the two clocks.
constexpr std::chrono::seconds least_reported_step{2};

constexpr milliseconds contended_claim_wait = 50ms;
constexpr milliseconds first_claim_wait = 200ms;
constexpr milliseconds longest_claim_wait = 5s;

}  // namespace

Dispatcher::Dispatcher(Moment now, std::uint64_t seed) : timetable_(now), random_(seed) {}

void Dispatcher::set_time(Moment now) {
  const std::chrono::seconds step = timetable_.set_time(now);
  if (abs(step) >= least_reported_step) actions_.emplace_back(action::ClockStepped{step});
}

void Dispatcher::add(JobId job, std::shared_ptr<const Plan> plan) {
  const bool paused = plan->options.paused;
  enter_times(job, jobs_[job] = {.plan = std::move(plan), .paused = paused});
}

void Dispatcher::change(JobId job, std::shared_ptr<const Plan> plan) {
  JobState& state = jobs_.at(job);
  state.plan = std::move(plan);
  for (const FiringId id : state.firings) {
    Progress& firing = firings_.at(id);
    if (firing.phase == Phase::jitter || firing.phase == Phase::queued) firing.plan = state.plan;
  }
  enter_times(job, state);
}

void Dispatcher::remove(JobId job) {
  JobState& state = jobs_.at(job);
  withdraw_waiting(state);
  timetable_.remove(job);
  awaiting_start_up_.erase(job);
  state.removed = true;
  if (state.firings.empty()) jobs_.erase(job);
}

void Dispatcher::enter_times(JobId job, const JobState& state) {
  const Plan& plan = *state.plan;
  if (plan.options.max_runs && state.runs_started >= *plan.options.max_runs) {
    timetable_.remove(job);
    withdraw_waiting(state);
    return;
  }
  timetable_.set(job, plan.schedule, plan.zone, plan.options.until);
  timetable_.set_paused(job, state.paused);
}

bool Dispatcher::accepts_runs(const JobState& state) const {
  const auto limit = state.plan->options.max_runs;
  return stage_ == Stage::running && !state.paused && !state.removed &&
         (!limit || state.runs_started < *limit);
}

void Dispatcher::start_up(JobId job) {
  const JobState& state = jobs_.at(job);
  if (!state.plan->options.now && state.plan->schedule.kind() != Schedule::Kind::reboot) return;
  if (state.paused) awaiting_start_up_.insert(job);
  // A deadline that has come, so that a burst of these is also taken one at a time.
  if (accepts_runs(state)) enter(create(job, Cause::start_up, now().second()), Phase::jitter, 0ms);
}

void Dispatcher::catch_up(JobId job, sys_seconds time) {
  if (accepts_runs(jobs_.at(job))) enter(create(job, Cause::catch_up, time), Phase::jitter, 0ms);
}

void Dispatcher::set_paused(JobId job, bool paused) {
  JobState& state = jobs_.at(job);
  state.paused = paused;
  timetable_.set_paused(job, paused);
  if (paused) {
    withdraw_waiting(state);
  } else if (awaiting_start_up_.erase(job) != 0) {
    start_up(job);
  }
}

bool Dispatcher::is_paused(JobId job) const {
  const auto found = jobs_.find(job);
  return found != jobs_.end() && found->second.paused;
}

std::optional<sys_seconds> Dispatcher::next_time(JobId job) const {
  return timetable_.next_time(job);
}

std::optional<Action> Dispatcher::next_action() {
  while (actions_.empty()) {
    if (grace_ends_ && *grace_ends_ <= now().steady) {
      grace_ends_.reset();
      if (!firings_.empty()) stop();
    } else if (!deadlines_.empty() && deadlines_.begin()->first <= now().steady) {
      expire(firings_.at(deadlines_.begin()->second));
    } else if (const auto due = stage_ == Stage::running ? timetable_.take_due() : std::nullopt) {
      fire(*due);
    } else {
      return std::nullopt;
    }
  }
  Action action = std::move(actions_.front());
  actions_.pop_front();
  return action;
}

std::optional<sys_seconds> Dispatcher::next_wake() const {
  return stage_ == Stage::running ? timetable_.next_wake() : std::nullopt;
}

std::optional<SteadyTime> Dispatcher::next_deadline() const {
  if (!actions_.empty()) return now().steady;
  if (deadlines_.empty()) return grace_ends_;
  return std::min(deadlines_.begin()->first, grace_ends_.value_or(SteadyTime::max()));
}

bool Dispatcher::finished() const {
  if (!firings_.empty() || !actions_.empty()) return false;
  return stage_ != Stage::running || (!next_wake() && awaiting_start_up_.empty());
}

void Dispatcher::fire(const Due& due) {
  const std::shared_ptr<const Plan>& plan = jobs_.at(due.job).plan;
  const bool fires = !due.late || plan->options.missed == Missed::once;
  if (due.missed > 0) actions_.emplace_back(action::TimesMissed{plan, due, fires});
  if (!fires) return;

  // Jitter ends before the job's next time, so that times keep their order.
  milliseconds most = plan->options.jitter;
  if (const auto next = next_time(due.job)) most = std::min(most, *next - now().wall - 1ms);
  Progress& firing = create(due.job, Cause::schedule, due.time);
  if (most <= 0ms) return admit(firing);
  enter(firing, Phase::jitter,
        milliseconds{std::uniform_int_distribution<std::int64_t>{0, most.count()}(random_)});
}

Dispatcher::Progress& Dispatcher::create(JobId job, Cause cause, sys_seconds scheduled) {
  JobState& state = jobs_.at(job);
  const FiringId id = ++last_id_;
  state.firings.insert(id);
  return firings_[id] = {
             {.id = id, .job = job, .plan = state.plan, .cause = cause, .scheduled = scheduled}};
}

Dispatcher::Progress* Dispatcher::find_in_phase(const JobState& state,
                                                std::initializer_list<Phase> phases) {
  for (const FiringId id : state.firings) {
    Progress& firing = firings_.at(id);
    if (std::ranges::find(phases, firing.phase) != phases.end()) return &firing;
  }
  return nullptr;
}

void Dispatcher::admit(Progress& firing) {
  const JobState& state = jobs_.at(firing.job);
  const bool was_queued = firing.phase == Phase::queued;
  enter(firing, Phase::jitter);  // So that it does not find itself in the queue.
  if (Progress* unclaimed = find_in_phase(state, {Phase::claim_wait}))
    skip(*unclaimed, SkipReason::store_failed);
  Progress* queued = find_in_phase(state, {Phase::queued});

  // Whether this overlaps anything depends on the store's answer to the claim before it.
  if (find_in_phase(state, {Phase::claiming}) != nullptr) {
    if (queued != nullptr) skip(*queued, SkipReason::store_failed);
    return enter(firing, Phase::queued);
  }

  const Overlap overlap = firing.plan->options.overlap;
  Progress* running = find_in_phase(state, {Phase::attempt, Phase::retry_wait});
  if (running == nullptr || overlap == Overlap::allow) {
    return firing.plan->options.lock ? claim(firing) : begin_run(firing);
  }
  if (overlap == Overlap::skip || (overlap == Overlap::queue && queued != nullptr)) {
    return skip(firing, SkipReason::overlap);
  }
  if (queued != nullptr) skip(*queued, SkipReason::overlap);
  enter(firing, Phase::queued);
  if (overlap == Overlap::replace) return interrupt(*running, Interruption::replaced);
  if (!was_queued) actions_.emplace_back(action::Queued{firing.facts()});
}

void Dispatcher::admit_queued(JobId job) {
  const auto found = jobs_.find(job);
  if (found == jobs_.end()) return;
  if (Progress* queued = find_in_phase(found->second, {Phase::queued})) admit(*queued);
}

void Dispatcher::claim(Progress& firing) {
  enter(firing, Phase::claiming);
  actions_.emplace_back(action::Claim{firing.facts()});
}

void Dispatcher::claimed(FiringId id, ClaimAnswer answer) {
  Progress& firing = firings_.at(id);
  const JobId job = firing.job;
  switch (answer) {
    case ClaimAnswer::won:
      // No other runner will take this time now, so it runs even if a pause or a drain has begun.
      stage_ < Stage::stopping ? begin_run(firing) : skip(firing, SkipReason::withdrawn);
      break;
    case ClaimAnswer::taken: skip(firing, SkipReason::taken); break;
    case ClaimAnswer::held: skip(firing, SkipReason::held); break;
    case ClaimAnswer::again: claim_later(firing, contended_claim_wait); break;
    case ClaimAnswer::failed:
      firing.backoff = std::clamp(firing.backoff * 2, first_claim_wait, longest_claim_wait);
      claim_later(firing, firing.backoff);
      break;
  }
  admit_queued(job);
}

void Dispatcher::claim_later(Progress& firing, milliseconds wait) {
  if (!accepts_runs(jobs_.at(firing.job))) return skip(firing, SkipReason::withdrawn);
  // The schedule is asked, because a time past `until` is never due and still ends the trying.
  const auto next = firing.plan->schedule.next(firing.scheduled, firing.plan->zone);
  if (next && *next <= now().wall) return skip(firing, SkipReason::store_failed);
  enter(firing, Phase::claim_wait, wait);
}

void Dispatcher::skip(Progress& firing, SkipReason reason) {
  actions_.emplace_back(action::Skipped{firing.facts(), reason});
  detach(firing);
  erase(firing);
}

void Dispatcher::withdraw_waiting(const JobState& state) {
  while (Progress* firing =
             find_in_phase(state, {Phase::jitter, Phase::queued, Phase::claim_wait})) {
    skip(*firing, SkipReason::withdrawn);
  }
}

void Dispatcher::detach(const Progress& firing) {
  JobState& state = jobs_.at(firing.job);
  state.firings.erase(firing.id);
  if (state.removed && state.firings.empty()) jobs_.erase(firing.job);
}

void Dispatcher::erase(Progress& firing) {
  enter(firing, firing.phase);
  firings_.erase(FiringId{firing.id});
}

void Dispatcher::enter(Progress& firing, Phase phase, std::optional<milliseconds> wait) {
  if (firing.deadline) deadlines_.erase({*firing.deadline, firing.id});
  firing.phase = phase;
  firing.deadline = wait ? std::optional{now().steady + *wait} : std::nullopt;
  if (firing.deadline) deadlines_.emplace(*firing.deadline, firing.id);
}

void Dispatcher::expire(Progress& firing) {
  switch (firing.phase) {
    case Phase::jitter:
    case Phase::queued: return admit(firing);
    case Phase::claiming:
    case Phase::claim_wait: return claim(firing);
    case Phase::retry_wait: return begin_attempt(firing);
    case Phase::attempt:
    case Phase::hook:
      return firing.stopping == Interruption::none ? interrupt(firing, Interruption::timeout)
                                                   : force(firing);
  }
}

}  // namespace cronx
