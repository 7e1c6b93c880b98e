#pragma once

#include <chrono>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <cronx/actions.hpp>

namespace cronx {

/// The stages of a firing, in the order in which it can pass through them.
enum class Phase {
  jitter,      ///< It waits for its random delay to end.
  queued,      ///< It waits for the firing before it.
  claiming,    ///< It waits for the store's answer.
  claim_wait,  ///< It waits to ask the store again.
  ready,       ///< It waits for a process for its first attempt.
  attempt,     ///< It has a process.
  retry_wait,  ///< It waits for its retry delay to end, and then for a process.
  hook_wait,   ///< Its run is over, and it waits for a process for its hook.
  hook,        ///< Its hook has a process.
};

/// A firing, with the state that only the dispatcher needs.
struct ActiveFiring {
  Firing facts;
  Phase phase = Phase::jitter;
  std::optional<SteadyTime> deadline{};
  /// Firings get processes in the order of their ranks, the lowest first.
  FiringId rank = 0;
  /// When the run began. Nothing until it counts as a run.
  std::optional<SteadyTime> began{};
  /// The latest wait between claims, and then between attempts.
  std::chrono::milliseconds backoff{};
  /// Why its present process has been told to end.
  Interruption stopping = Interruption::none;

  const JobOptions& options() const { return facts.plan->options; }
  bool is_in(std::initializer_list<Phase> phases) const;
};

/// The firings that are under way, indexed by deadline and by their place in the line for a
/// process.
class FiringTable {
public:
  /// Gives `facts` a new id.
  ActiveFiring& create(Firing facts);
  void erase(ActiveFiring& firing);

  /// Enters a phase that ends at `deadline`, or else when the dispatcher says so.
  void enter(ActiveFiring& firing, Phase phase, std::optional<SteadyTime> deadline = {});
  /// Enters a phase that ends when the firing gets a process.
  void await_process(ActiveFiring& firing, Phase phase);

  bool empty() const { return firings_.empty(); }
  ActiveFiring& at(FiringId id) { return firings_.at(id); }
  const ActiveFiring& at(FiringId id) const { return firings_.at(id); }
  ActiveFiring* find(FiringId id);
  std::vector<FiringId> ids_in(std::initializer_list<Phase> phases) const;

  std::optional<SteadyTime> next_deadline() const;
  /// The firing with the earliest deadline, if that has come.
  ActiveFiring* first_expired(SteadyTime now);
  bool any_awaits_process() const { return !awaiting_process_.empty(); }
  ActiveFiring& first_awaiting_process() { return at(awaiting_process_.begin()->second); }

private:
  std::map<FiringId, ActiveFiring> firings_;
  std::set<std::pair<SteadyTime, FiringId>> deadlines_;
  /// Each entry is a rank and an id.
  std::set<std::pair<FiringId, FiringId>> awaiting_process_;
  FiringId last_id_ = 0;
};

}  // namespace cronx
