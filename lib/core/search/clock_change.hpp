#pragma once

// Which of a schedule's wall-clock times a change of the clock touches.

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>

#include <cronx/schedule.hpp>

#include "core/search/wall_clock.hpp"

namespace cronx {

/// The nearest matching instant on a clock that keeps `offset` for ever.
template <Direction direction>
std::chrono::sys_seconds nearest_at_offset(const Fields& fields, std::chrono::sys_seconds from,
                                           std::chrono::seconds offset) {
  const std::chrono::local_seconds wall_clock{from.time_since_epoch() + offset};
  return from + (WallClockSearch<direction>{fields}.nearest(wall_clock) - wall_clock);
}

/// The wall-clock times that the jump which opens a period skips or repeats.
struct DisturbedTimes {
  std::chrono::local_seconds begin;
  std::chrono::local_seconds end;

  explicit DisturbedTimes(const ZonePeriod& period)
      : begin(period.begin.time_since_epoch() + period.offset - std::max(period.jump_at_begin, {})),
        end(begin + std::chrono::abs(period.jump_at_begin)) {}

  /// The first of these times that `fields` names.
  std::optional<std::chrono::local_seconds> first_of(const Fields& fields) const {
    const auto found = WallClockSearch<Direction::forward>{fields}.nearest(begin);
    return found < end ? std::optional{found} : std::nullopt;
  }
};

/// Whether the jump that opens `period` passes over a time that is to run all the same.
inline bool fires_at_jump(const Fields& fields, DstRule rule, const ZonePeriod& period) {
  // As in Debian's cron, a longer jump is taken for a correction of the clock, and the times that
  // it skips are not made up.
  constexpr std::chrono::hours correction{3};
  return rule.gap == DstGap::run && period.jump_at_begin.count() > 0 &&
         period.jump_at_begin < correction && DisturbedTimes{period}.first_of(fields);
}

/// Within this many years, a change of the clock falls on every date that it can fall on.
inline constexpr std::chrono::years look_ahead{12};

/// A time of a schedule that the change of the clock at the start of `period` skips or repeats.
struct AffectedTime {
  ZonePeriod period;
  std::chrono::local_seconds time;
};

struct ClockChanges {
  /// The hours that any of the changes jumps over or repeats.
  ValueSet disturbed_hours;
  std::optional<AffectedTime> first_gap;
  std::optional<AffectedTime> first_repeat;
};

/// What the changes of the clock within `look_ahead` do to the times that `fields` names.
ClockChanges coming_changes(const Fields& fields, const Zone& zone, std::chrono::sys_seconds now);

/// Such as `02:30`.
std::string clock_text(std::chrono::local_seconds time);

}  // namespace cronx
