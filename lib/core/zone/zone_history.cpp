#include "core/zone/zone_history.hpp"

#include <cronx/time.hpp>

namespace cronx {

ZoneHistory::ZoneHistory(std::string name, const ZoneData& data) : name_(std::move(name)) {
  // A short-lived program spends more on fresh pages than on filling them, so nothing grows twice.
  constexpr std::size_t switches_in_a_table = 820;
  periods_.reserve(data.transitions.size() +
                   (data.rule && data.rule->daylight ? switches_in_a_table : 0));
  for (const auto& [at, setting] : data.transitions) {
    if (at <= latest_time) add(at, setting);
  }
  if (data.rule) extend_by_rule(*data.rule, std::min(data.transitions.back().at, latest_time));
  link_periods();
  index_buckets();
}

void ZoneHistory::add(std::chrono::sys_seconds at, const ClockSetting& setting) {
  // A transition well before 1970 replaces all earlier ones, since no search goes back so far. Any
  // transition replaces a period that it would leave with no length.
  const bool before_calendar = at < earliest_time - std::chrono::days{30};
  while (!periods_.empty() && (before_calendar || periods_.back().begin >= at)) {
    periods_.pop_back();
    abbreviation_of_period_.pop_back();
  }
  const std::uint16_t abbreviation = index_of(setting.abbreviation);
  const bool changes_nothing = !periods_.empty() && periods_.back().offset == setting.offset &&
                               abbreviation_of_period_.back() == abbreviation;
  if (changes_nothing) return;
  periods_.push_back(
      {periods_.empty() ? distant_past : at, distant_future, setting.offset, {}, {}});
  abbreviation_of_period_.push_back(abbreviation);
}

std::uint16_t ZoneHistory::index_of(const std::string& abbreviation) {
  const auto index = std::ranges::find(abbreviations_, abbreviation) - abbreviations_.begin();
  if (index == std::ssize(abbreviations_)) abbreviations_.push_back(abbreviation);
  return static_cast<std::uint16_t>(index);
}

/// Adds one whole cycle of the rule's transitions after `begin`. There are a few more years at each
/// end, since a rule's change can fall in a neighbouring year.
void ZoneHistory::extend_by_rule(const PosixRule& rule, std::chrono::sys_seconds begin) {
  using std::chrono::years;
  const auto day = std::chrono::floor<std::chrono::days>(std::max(begin, earliest_time));
  const auto year = std::chrono::year_month_day{day}.year();
  const std::chrono::sys_seconds table_end = std::chrono::sys_days{(year + years{405}) / 1 / 1};
  for (const auto [at, setting] : rule.switches(year - years{2}, year + years{406})) {
    if (at > begin && at < table_end) add(at, *setting);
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
  first_in_bucket_.reserve(
      std::max<std::int64_t>(periods_.back().begin.time_since_epoch() / bucket, 0) + 2);
  first_in_bucket_.push_back(0);
  std::uint32_t position = 0;
  for (auto time = earliest_time + bucket; time - bucket < periods_.back().begin; time += bucket) {
    while (time >= periods_[position].end) ++position;
    first_in_bucket_.push_back(position);
  }
}

}  // namespace cronx
