#include "core/zone/zone_history.hpp"

#include <cronx/time.hpp>

namespace cronx {

ZoneHistory::ZoneHistory(std::string name, const ZoneData& data) : name_(std::move(name)) {
  for (const Transition& transition : data.transitions) {
    if (transition.at <= latest_time) add(transition);
  }
  if (data.rule) extend_by_rule(*data.rule, std::min(data.transitions.back().at, latest_time));
  link_periods();
  index_buckets();
}

void ZoneHistory::add(const Transition& transition) {
  // A transition well before 1970 replaces all earlier ones, since no search goes back so far. Any
  // transition replaces a period that it would leave with no length.
  const bool before_calendar = transition.at < earliest_time - std::chrono::days{30};
  while (!periods_.empty() && (before_calendar || periods_.back().begin >= transition.at)) {
    periods_.pop_back();
    abbreviations_.pop_back();
  }
  const auto& [offset, abbreviation] = transition.setting;
  const bool changes_nothing = !periods_.empty() && periods_.back().offset == offset &&
                               abbreviations_.back() == abbreviation;
  if (changes_nothing) return;
  periods_.push_back(
      {periods_.empty() ? distant_past : transition.at, distant_future, offset, {}, {}});
  abbreviations_.push_back(abbreviation);
}

/// Adds one whole cycle of the rule's transitions after `begin`. There are a few more years at each
/// end, since a rule's change can fall in a neighbouring year.
void ZoneHistory::extend_by_rule(const PosixRule& rule, std::chrono::sys_seconds begin) {
  using std::chrono::years;
  const auto day = std::chrono::floor<std::chrono::days>(std::max(begin, earliest_time));
  const auto year = std::chrono::year_month_day{day}.year();
  const std::chrono::sys_seconds table_end = std::chrono::sys_days{(year + years{405}) / 1 / 1};
  for (const Transition& transition : rule.transitions(year - years{2}, year + years{406})) {
    if (transition.at > begin && transition.at < table_end) add(transition);
  }
  // A rule that never changes the clock leaves one endless period, which needs no folding.
  const std::chrono::sys_seconds cycle_end = std::chrono::sys_days{(year + years{403}) / 1 / 1};
  if (periods_.back().begin >= cycle_end) cycle_end_ = cycle_end;
}

/// Fills in each period's end and jumps from its neighbours.
void ZoneHistory::link_periods() {
  for (std::size_t i = 1; i < periods_.size(); ++i) {
    ZonePeriod& earlier = periods_[i - 1];
    ZonePeriod& later = periods_[i];
    earlier.end = later.begin;
    earlier.jump_at_end = later.offset - earlier.offset;
    later.jump_at_begin = earlier.jump_at_end;
  }
}

void ZoneHistory::index_buckets() {
  first_in_bucket_.push_back(0);
  std::uint32_t position = 0;
  for (auto time = earliest_time + bucket; time - bucket < periods_.back().begin; time += bucket) {
    while (time >= periods_[position].end) ++position;
    first_in_bucket_.push_back(position);
  }
}

}  // namespace cronx
