#pragma once

#include <algorithm>
#include <chrono>

#include <cronx/zone.hpp>

namespace cronx {

/// Whether two zones keep the same clock, whatever their names. Each is a Zone or a ZoneHistory.
/// The past is left out, because two releases of the database can differ about it.
bool have_same_offsets(const auto& first, const auto& second) {
  constexpr std::chrono::sys_days begin = std::chrono::year{2025} / 1 / 1;
  constexpr std::chrono::sys_days end = std::chrono::year{2100} / 1 / 1;
  for (std::chrono::sys_seconds time = begin; time < end;) {
    const ZonePeriod a = first.period_at(time);
    const ZonePeriod b = second.period_at(time);
    if (a.offset != b.offset) return false;
    time = std::min(a.end, b.end);
  }
  return true;
}

}  // namespace cronx
