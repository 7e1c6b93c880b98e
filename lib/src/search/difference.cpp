// Walks the days of one cycle of the calendar. What a schedule does in a day follows from a few facts about
// that day, so the times themselves are compared only once for each kind of day.

#include <algorithm>
#include <array>
#include <set>

#include <cronx/difference.hpp>
#include <cronx/time.hpp>

#include "search/month.hpp"

namespace cronx {
namespace {

using std::chrono::days;
using std::chrono::seconds;
using std::chrono::sys_days;
using std::chrono::sys_seconds;

using Facts = std::array<std::int32_t, 4>;

std::int32_t fact(seconds value) { return static_cast<std::int32_t>(value.count()); }

class Side {
public:
  Side(const Schedule& schedule, const Zone& zone) : schedule_(schedule), zone_(schedule.zone_or(zone)) {}

  sys_seconds next(sys_seconds after) const {
    return schedule_.next(after, zone_).value_or(sys_seconds::max());
  }

  /// All that decides its times within one UTC day. Nothing if the day is like no other.
  std::optional<Facts> facts_about(sys_days day) {
    if (schedule_.kind() == Schedule::Kind::reboot) return Facts{};
    if (schedule_.kind() == Schedule::Kind::interval) {
      const sys_seconds first = next(day - seconds{1});
      return Facts{first < day + days{1} ? fact(first - day) : -1};
    }

    // A change of the clock reaches as far as it jumps, which is never two days.
    constexpr days reach{2};
    if (day - reach >= period_.end || day - reach < period_.begin) period_ = zone_.period_at(day - reach);
    const int firing_days = fires_on(day - days{1}) | fires_on(day) << 1 | fires_on(day + days{1}) << 2;
    if (period_.end > day + reach + days{1}) return Facts{firing_days, fact(period_.offset)};
    if (zone_.period_at(period_.end).end <= day + reach + days{1}) return std::nullopt;
    const seconds jump = period_.jump_at_end;
    const bool touches_day = period_.end + abs(jump) >= day && period_.end - abs(jump) <= day + days{1};
    if (touches_day) return Facts{firing_days, fact(period_.offset), fact(jump), fact(period_.end - day)};
    return Facts{firing_days, fact(zone_.period_at(day).offset)};
  }

private:
  int fires_on(sys_days day) {
    if (day < month_begin_ || day >= month_end_) load_month_around(day);
    return static_cast<int>(month_days_ >> (day - month_begin_).count() & 1);
  }

  /// Keeps one month's days and those of the month before, since a day's facts look a day each way.
  void load_month_around(sys_days day) {
    const std::chrono::year_month_day date{day};
    const auto month = date.year() / date.month();
    const auto days_of = [&fields = schedule_.fields()](std::chrono::year_month chosen) {
      const auto year = static_cast<int>(chosen.year());
      const auto number = static_cast<int>(static_cast<unsigned>(chosen.month()));
      return fields.years.contains(year) && fields.months.contains(number)
                 ? fields.days_in(shape_of(year, number)).bits() >> 1
                 : 0;
    };
    const auto before = month - std::chrono::months{1};
    month_begin_ = sys_days{before / 1};
    month_end_ = sys_days{month / std::chrono::last} + days{1};
    month_days_ = days_of(before) | days_of(month) << (sys_days{month / 1} - month_begin_).count();
  }

  const Schedule& schedule_;
  Zone zone_;
  ZonePeriod period_{};
  sys_days month_begin_{};
  sys_days month_end_{};
  std::uint64_t month_days_ = 0;
};

/// Steps through the times in (after, end).
std::optional<Difference> compare(const Side& first, const Side& second, sys_seconds after, sys_seconds end,
                                  bool same_seconds) {
  for (;;) {
    const sys_seconds a = first.next(after);
    const sys_seconds b = second.next(after);
    if (std::min(a, b) >= end) return std::nullopt;
    if (a != b) return Difference{std::min(a, b), a < b};
    // Past a minute's first second, which a jump may supply, one shared time shows that the minute is shared.
    const seconds into_minute = a.time_since_epoch() % 60;
    after = same_seconds && into_minute > seconds{} ? a - into_minute + seconds{59} : a;
  }
}

}  // namespace

std::optional<Difference> first_difference(const Schedule& first, const Schedule& second, sys_seconds after,
                                           const Zone& zone) {
  Side a{first, zone};
  Side b{second, zone};
  after = std::clamp(after, earliest_time - seconds{1}, latest_time);

  const bool both_are_intervals =
      first.kind() == Schedule::Kind::interval && second.kind() == Schedule::Kind::interval;
  if (both_are_intervals && first.interval() == second.interval()) return std::nullopt;

  // Years are listed up to Years::max, and then all repeats. The margin is for intervals, which must show
  // that they divide the cycle: fields that fire for ever do so at least once in 40 years.
  const sys_seconds settled =
      std::max<sys_seconds>(after, sys_days{std::chrono::year{Years::max + 1} / 1 / 1});
  const sys_seconds horizon = std::min<sys_seconds>(settled + std::chrono::years{400 + 41}, latest_time);

  const bool both_have_fields =
      first.kind() == Schedule::Kind::fields && second.kind() == Schedule::Kind::fields;
  const auto whole_minutes = [&](const Schedule& schedule) {
    return schedule.zone_or(zone).period_at(after).offset.count() % 60 == 0;
  };
  const bool same_seconds = both_have_fields && first.fields().seconds == second.fields().seconds &&
                            whole_minutes(first) && whole_minutes(second);

  std::set<std::pair<Facts, Facts>> agreed;
  while (after < horizon) {
    const sys_days day = std::chrono::floor<days>(after + seconds{1});
    const sys_seconds end = day + days{1};
    const auto facts_a = a.facts_about(day);
    const auto facts_b = b.facts_about(day);
    const bool whole_day = after + seconds{1} == day && end < latest_time - days{2};
    const bool known = whole_day && facts_a && facts_b && !agreed.insert({*facts_a, *facts_b}).second;
    if (const auto difference = known ? std::nullopt : compare(a, b, after, end, same_seconds))
      return difference;
    after = end - seconds{1};
  }
  return std::nullopt;
}

}  // namespace cronx
