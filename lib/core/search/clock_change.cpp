#include "core/search/clock_change.hpp"

#include <fmt/format.h>

namespace cronx {
namespace {

auto wall_clock_of(std::chrono::local_seconds time) {
  return std::chrono::hh_mm_ss{time - std::chrono::floor<std::chrono::days>(time)};
}

}  // namespace

ClockChanges coming_changes(const Fields& fields, const Zone& zone, std::chrono::sys_seconds now) {
  ClockChanges changes;
  for (ZonePeriod period = zone.period_at(now); period.end < now + look_ahead;) {
    period = zone.period_at(period.end);
    const DisturbedTimes disturbed{period};
    ValueSet hours;
    for (auto time = disturbed.begin; time < disturbed.end; time += std::chrono::minutes{15})
      hours.insert(static_cast<int>(wall_clock_of(time).hours().count()));
    changes.disturbed_hours |= hours;

    std::optional<AffectedTime>& first =
        period.jump_at_begin.count() > 0 ? changes.first_gap : changes.first_repeat;
    if (first || (hours & fields.hours).empty()) continue;
    if (const auto time = disturbed.first_of(fields)) first = AffectedTime{period, *time};
  }
  return changes;
}

std::string clock_text(std::chrono::local_seconds time) {
  const auto clock = wall_clock_of(time);
  return fmt::format("{:02}:{:02}", clock.hours().count(), clock.minutes().count());
}

}  // namespace cronx
