#include "core/zone/zone_history.hpp"

#include <cronx/time.hpp>

namespace cronx {

ZoneHistory::ZoneHistory(std::string name, const ZoneData& data) : name_(std::move(name)) {
  using std::chrono::years;
  for (const Transition& transition : data.transitions) {
    if (transition.at <= latest_time) add(transition);
  }

  if (data.rule) {
    const auto rule_begins = std::min(data.transitions.back().at, latest_time);
    const auto day = std::chrono::floor<std::chrono::days>(std::max(rule_begins, earliest_time));
    const auto year = std::chrono::year_month_day{day}.year();
    // One whole cycle, with margins, since a change can stray into a neighbouring year.
    const std::chrono::sys_seconds table_end = std::chrono::sys_days{(year + years{405}) / 1 / 1};
    for (const Transition& transition :
         data.rule->transitions(year - years{2}, year + years{406})) {
      if (transition.at > rule_begins && transition.at < table_end) add(transition);
    }
    const std::chrono::sys_seconds cycle_end = std::chrono::sys_days{(year + years{403}) / 1 / 1};
    if (periods_.back().begin >= cycle_end) cycle_end_ = cycle_end;
  }

  for (std::size_t i = 1; i < periods_.size(); ++i) {
    periods_[i - 1].end = periods_[i].begin;
    periods_[i - 1].jump_at_end = periods_[i].jump_at_begin =
        periods_[i].offset - periods_[i - 1].offset;
  }

  first_in_bucket_.push_back(0);
  std::uint32_t position = 0;
  for (auto time = earliest_time + bucket; time - bucket < periods_.back().begin; time += bucket) {
    while (time >= periods_[position].end) ++position;
    first_in_bucket_.push_back(position);
  }
}

void ZoneHistory::add(const Transition& transition) {
  // What was over well before 1970 cannot matter, and a period of no length is none.
  const bool ancient = transition.at < earliest_time - std::chrono::days{30};
  while (!periods_.empty() && (ancient || periods_.back().begin >= transition.at)) {
    periods_.pop_back();
    abbreviations_.pop_back();
  }
  const auto& [offset, abbreviation] = transition.setting;
  if (!periods_.empty() && periods_.back().offset == offset &&
      abbreviations_.back() == abbreviation)
    return;
  periods_.push_back(
      {periods_.empty() ? distant_past : transition.at, distant_future, offset, {}, {}});
  abbreviations_.push_back(abbreviation);
}

}  // namespace cronx
