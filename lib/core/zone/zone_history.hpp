#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <cronx/zone.hpp>

#include "core/zone/posix_rule.hpp"

namespace cronx {

/// What a source says about a zone.
struct ZoneData {
  /// In order. The first is the setting that held before all others.
  std::vector<Transition> transitions;
  /// For the time after the last transition.
  std::optional<PosixRule> rule{};
};

/// Every period of one zone, found in constant time and without locks.
class ZoneHistory {
public:
  ZoneHistory(std::string name, const ZoneData& data);

  const std::string& name() const { return name_; }
  const std::string& abbreviation_at(std::chrono::sys_seconds time) const {
    return abbreviations_[position_of(time - whole_cycles(time))];
  }

  ZonePeriod period_at(std::chrono::sys_seconds time) const {
    const std::chrono::seconds shift = whole_cycles(time);
    ZonePeriod period = periods_[position_of(time - shift)];
    period.begin += shift;
    period.end += shift;
    return period;
  }

private:
  /// Dates and weekdays repeat every 400 years, and so does any rule.
  static constexpr std::chrono::seconds cycle = std::chrono::days{146'097};
  static constexpr std::chrono::seconds bucket{1 << 22};  // 48 days: few hold a transition.

  void add(const Transition& transition);

  std::chrono::seconds whole_cycles(std::chrono::sys_seconds time) const {
    return time < cycle_end_ ? std::chrono::seconds{} : ((time - cycle_end_) / cycle + 1) * cycle;
  }

  std::size_t position_of(std::chrono::sys_seconds time) const {
    const auto slot =
        static_cast<std::size_t>(std::max<std::int64_t>(time.time_since_epoch() / bucket, 0));
    std::size_t position = first_in_bucket_[std::min(slot, first_in_bucket_.size() - 1)];
    while (time >= periods_[position].end && position + 1 < periods_.size()) ++position;
    return position;
  }

  std::string name_;
  std::vector<ZonePeriod> periods_;
  std::vector<std::string> abbreviations_;  // One for each period.
  std::vector<std::uint32_t> first_in_bucket_;
  std::chrono::sys_seconds cycle_end_ =
      std::chrono::sys_seconds::max();  // Later times fold back before it.
};

}  // namespace cronx
