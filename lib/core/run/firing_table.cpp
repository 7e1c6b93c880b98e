#include "core/run/firing_table.hpp"

#include <algorithm>

namespace cronx {

bool ActiveFiring::is_in(std::initializer_list<Phase> phases) const {
  return std::ranges::contains(phases, phase);
}

ActiveFiring& FiringTable::create(Firing facts) {
  const FiringId id = ++last_id_;
  facts.id = id;
  return firings_[id] = {.facts = std::move(facts), .rank = id};
}

void FiringTable::erase(ActiveFiring& firing) {
  enter(firing, firing.phase);
  const FiringId id = firing.facts.id;
  firings_.erase(id);
}

void FiringTable::enter(ActiveFiring& firing, Phase phase, std::optional<SteadyTime> deadline) {
  if (firing.deadline) deadlines_.erase({*firing.deadline, firing.facts.id});
  awaiting_process_.erase({firing.rank, firing.facts.id});
  firing.phase = phase;
  firing.deadline = deadline;
  if (deadline) deadlines_.emplace(*deadline, firing.facts.id);
}

void FiringTable::await_process(ActiveFiring& firing, Phase phase) {
  enter(firing, phase);
  awaiting_process_.emplace(firing.rank, firing.facts.id);
}

ActiveFiring* FiringTable::find(FiringId id) {
  const auto found = firings_.find(id);
  return found == firings_.end() ? nullptr : &found->second;
}

std::vector<FiringId> FiringTable::ids_in(std::initializer_list<Phase> phases) const {
  std::vector<FiringId> ids;
  for (const auto& [id, firing] : firings_) {
    if (firing.is_in(phases)) ids.push_back(id);
  }
  return ids;
}

std::optional<SteadyTime> FiringTable::next_deadline() const {
  if (deadlines_.empty()) return std::nullopt;
  return deadlines_.begin()->first;
}

ActiveFiring* FiringTable::first_expired(SteadyTime now) {
  if (deadlines_.empty() || deadlines_.begin()->first > now) return nullptr;
  return &at(deadlines_.begin()->second);
}

}  // namespace cronx
