#pragma once

#include <array>
#include <chrono>
#include <cstddef>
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
  /// One for each day of the month, starting with the 1st.
  std::vector<DayLoad> days;
  /// The runs in each hour of the day, added up over the whole month.
  std::array<std::int64_t, 24> hours{};

  /// The runs in the whole month.
  [[nodiscard]] std::int64_t total() const;
};

/// Counts the runs of `schedules` in `month`, as the clock of `zone` shows it. A schedule with no
/// zone of its own runs in `zone`. The counts agree with Schedule::next, but cost the same however
/// often it fires.
///
///     const std::array schedules{cronx::Schedule::parse("*/10 * * * *")};
///     const auto march = std::chrono::year{2027} / 3;
///     const cronx::MonthLoad load = cronx::month_load(schedules, march, cronx::Zone::utc());
///     load.days[0].runs;  // 144
///     load.hours[9];      // 186
///     load.total();       // 4464
[[nodiscard]] MonthLoad month_load(std::span<const Schedule> schedules,
                                   std::chrono::year_month month, const Zone& zone);

/// A set of schedules that fire in the same minute.
struct BusyMinute {
  /// The first such minute of the month.
  std::chrono::sys_seconds time;
  /// In how many minutes of the month just these fire.
  std::int64_t occurrences;
  /// Indexes into the schedules.
  std::vector<std::size_t> members;
};

/// The `count` largest sets of two or more schedules that share a minute, the largest first. Zones
/// are as for month_load().
[[nodiscard]] std::vector<BusyMinute> busiest_minutes(std::span<const Schedule> schedules,
                                                      std::chrono::year_month month,
                                                      const Zone& zone, std::size_t count);

}  // namespace cronx
