#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <cronx/zone.hpp>

#include "core/zone/posix_rule.hpp"

namespace cronx {

/// A zone as a zone file or a POSIX rule describes it.
struct ZoneData {
  /// They are in order. The first is the setting that held before all others.
  std::vector<Transition> transitions;
  /// It governs the time after the last transition.
  std::optional<PosixRule> rule{};
  /// As the files under `right/` do. They are for a system clock that does not keep Unix time.
  bool counts_leap_seconds = false;
};

/// A table of one zone's periods, in which a time is found in constant time and without locks. The
/// table holds the listed transitions and then 400 years of the rule. Later times are folded back
/// into those years.
class ZoneHistory {
public:
  ZoneHistory(std::string name, const ZoneData& data);

  const std::string& name() const { return name_; }
  const std::string& abbreviation_at(std::chrono::sys_seconds time) const {
    return abbreviations_[abbreviation_of_period_[position_of(time - whole_cycles(time))]];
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
  /// The index cuts time into buckets of about 48 days, so that few hold more than one transition.
  static constexpr std::chrono::seconds bucket{1 << 22};

  void add(std::chrono::sys_seconds at, const ClockSetting& setting);
  std::uint16_t index_of(const std::string& abbreviation);
  void extend_by_rule(const PosixRule& rule, std::chrono::sys_seconds begin);
  void link_periods();
  void index_buckets();

  /// How far `time` must be moved back to lie within the table.
  std::chrono::seconds whole_cycles(std::chrono::sys_seconds time) const {
    if (time < cycle_end_) return {};
    return ((time - cycle_end_) / cycle + 1) * cycle;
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
  /// Each is here once. A zone file has at most 256, and its rule two more.
  std::vector<std::string> abbreviations_;
  std::vector<std::uint16_t> abbreviation_of_period_;
  /// For each bucket from 1970 on, the position of the period in which it begins.
  std::vector<std::uint32_t> first_in_bucket_;
  /// Times from this one on are folded back.
  std::chrono::sys_seconds cycle_end_ = std::chrono::sys_seconds::max();
};

/// A zone whose offset never changes. Its name is its abbreviation too.
inline ZoneHistory constant_zone(const std::string& name, std::chrono::seconds offset) {
  return {name, {{{distant_past, {offset, name}}}}};
}

}  // namespace cronx
