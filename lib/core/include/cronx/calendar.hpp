#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <span>
#include <vector>

#include <cronx/schedule.hpp>
#include <cronx/zone.hpp>

namespace cronx {

struct DayLoad {
  std::int64_t runs = 0;
  /// How far the clock is put forward on this day. Negative when it is put back.
  std::chrono::seconds clock_change{};
};

/// How many runs fall on each day of a month, and in each hour of the day.
struct MonthLoad {
  /// The 1st is first.
  std::vector<DayLoad> days;
  /// Over the whole month.
  std::array<std::int64_t, 24> hours{};

  std::int64_t total() const;
};

/// Counts the runs of `schedules` in `month`, as the clock of `zone` shows it. A schedule with no
/// zone of its own runs in `zone`. The counts agree with Schedule::next, but cost the same however
/// often it fires.
///
///     const std::array schedules{cronx::Schedule::parse("*/10 * * * *")};
///     cronx::month_load(schedules, std::chrono::year{2027} / 3, zone).days[0].runs;  // 144
MonthLoad month_load(std::span<const Schedule> schedules, std::chrono::year_month month,
                     const Zone& zone);

}  // namespace cronx
