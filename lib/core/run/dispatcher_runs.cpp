// A run from its first attempt to the end of its hook, and shutting down.

#include <algorithm>

#include <cronx/dispatcher.hpp>

namespace cronx {
namespace {

using std::chrono::milliseconds;

/// Keeps the doubling from overflowing.
constexpr milliseconds longest_retry_wait = std::chrono::years{100};

/// A process that was cut short has failed, however politely it left.
int status_after(Interruption interruption, int status) {
  if (interruption == Interruption::timeout) return timeout_status;
  return interruption != Interruption::none && status == 0 ? stopped_status : status;
}

}  // namespace

void Dispatcher::begin_run(Progress& firing) {
  firing.began = now().steady;
  begin_attempt(firing);
  JobState& state = jobs_.at(firing.job);
  if (++state.runs_started == state.plan->options.max_runs) enter_times(firing.job, state);
}

void Dispatcher::begin_attempt(Progress& firing) {
  ++firing.attempt;
  enter(firing, Phase::attempt, firing.plan->options.timeout);
  actions_.emplace_back(action::Start{firing.facts()});
}

void Dispatcher::exited(FiringId id, int status) {
  Progress& firing = firings_.at(id);
  if (firing.phase == Phase::attempt) return end_attempt(firing, status);
  actions_.emplace_back(action::HookEnded{firing.facts(), status_after(firing.stopping, status)});
  erase(firing);
}

void Dispatcher::end_attempt(Progress& firing, int status) {
  const JobOptions& options = firing.plan->options;
  firing.interruption = std::exchange(firing.stopping, Interruption::none);
  firing.status = status_after(firing.interruption, status);
  firing.duration = now().steady - firing.began;

  const bool replaced = options.overlap == Overlap::replace &&
                        find_in_phase(jobs_.at(firing.job), {Phase::queued}) != nullptr;
  if (firing.status == 0 || firing.attempt > options.retries || replaced ||
      stage_ != Stage::running) {
    return end_run(firing);
  }
  firing.backoff =
      firing.attempt == 1 ? options.retry_delay : std::min(firing.backoff * 2, longest_retry_wait);
  enter(firing, Phase::retry_wait, firing.backoff);
  actions_.emplace_back(action::Retrying{firing.facts(), firing.backoff});
}

void Dispatcher::end_run(Progress& firing) {
  const JobOptions& options = firing.plan->options;
  const JobId job = firing.job;
  actions_.emplace_back(action::Ended{firing.facts()});
  detach(firing);
  if ((firing.status == 0 ? options.on_success : options.on_failure).empty() ||
      stage_ == Stage::killing) {
    erase(firing);
  } else {
    std::optional<milliseconds> limit = options.timeout;
    if (stage_ == Stage::stopping)
      limit = std::min(options.kill_after, limit.value_or(milliseconds::max()));
    enter(firing, Phase::hook, limit);
    actions_.emplace_back(action::StartHook{firing.facts()});
  }
  admit_queued(job);
}

void Dispatcher::interrupt(Progress& firing, Interruption why) {
  if (firing.phase == Phase::retry_wait) return end_run(firing);
  if (firing.stopping != Interruption::none) return;
  firing.stopping = why;
  enter(firing, firing.phase, firing.plan->options.kill_after);
  actions_.emplace_back(action::Terminate{firing.facts(), why});
}

void Dispatcher::force(Progress& firing) {
  if (firing.stopping == Interruption::none) firing.stopping = Interruption::shutdown;
  enter(firing, firing.phase);
  actions_.emplace_back(action::Kill{firing.facts()});
}

std::vector<FiringId> Dispatcher::ids_in_phase(std::initializer_list<Phase> phases) const {
  std::vector<FiringId> ids;
  for (const auto& [id, firing] : firings_) {
    if (std::ranges::find(phases, firing.phase) != phases.end()) ids.push_back(id);
  }
  return ids;
}

std::vector<Firing> Dispatcher::running() const {
  std::vector<Firing> firings;
  for (const FiringId id : ids_in_phase({Phase::attempt, Phase::hook})) {
    firings.push_back(firings_.at(id).facts());
  }
  return firings;
}

void Dispatcher::drain(std::optional<milliseconds> grace) {
  if (stage_ != Stage::running) return;
  if (grace) grace_ends_ = now().steady + *grace;
  shut_down(Stage::draining);
}

void Dispatcher::stop() { shut_down(Stage::stopping); }

void Dispatcher::kill() { shut_down(Stage::killing); }

void Dispatcher::shut_down(Stage stage) {
  if (stage <= stage_) return;
  stage_ = stage;
  for (const FiringId id : ids_in_phase({Phase::jitter, Phase::queued, Phase::claim_wait})) {
    skip(firings_.at(id), SkipReason::withdrawn);
  }
  for (const FiringId id : ids_in_phase({Phase::attempt, Phase::hook})) {
    if (stage == Stage::stopping) interrupt(firings_.at(id), Interruption::shutdown);
    if (stage == Stage::killing) force(firings_.at(id));
  }
  for (const FiringId id : ids_in_phase({Phase::retry_wait})) end_run(firings_.at(id));
}

}  // namespace cronx
