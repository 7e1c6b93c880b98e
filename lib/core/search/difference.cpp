// Walks one cycle of the calendar. What a schedule does in a year or a day follows from a few facts
// about it, so the times themselves are compared only once for each kind of day, in each kind of
// year.

#include <algorithm>
#include <set>
#include <vector>

#include <cronx/difference.hpp>
#include <cronx/time.hpp>

#include "core/search/month.hpp"
#include "core/zone/transition.hpp"

namespace cronx {
namespace {

using std::chrono::days;
using std::chrono::seconds;
using std::chrono::sys_days;
using std::chrono::sys_seconds;

using Facts = std::vector<std::int64_t>;

/// One UTC day or one UTC year.
struct Stretch {
  sys_days begin;
  sys_days end;
};

std::chrono::year year_of(sys_days day) { return std::chrono::year_month_day{day}.year(); }

class Side {
public:
  Side(const Schedule& schedule, const Zone& zone)
      : schedule_(schedule), zone_(schedule.own_zone().value_or(zone)) {}

  sys_seconds next(sys_seconds after) const {
    return schedule_.next(after, zone_).value_or(sys_seconds::max());
  }

  /// Whether its clock shows the same seconds as UTC from `time` on, as all have since 1972.
  bool in_step_with_utc(sys_seconds time) const {
    return zone_.period_at(time).offset.count() % 60 == 0;
  }

  /// All that decides its times within the stretch, counted from the stretch's beginning.
  Facts facts_about(Stretch stretch) const {
    Facts facts{(stretch.end - stretch.begin).count()};
    if (schedule_.kind() == Schedule::Kind::fields) {
      add_calendar(facts, stretch);
      add_clock(facts, stretch);
    } else {
      facts.push_back(
          (std::min<sys_seconds>(next(stretch.begin - seconds{1}), stretch.end) - stretch.begin)
              .count());
    }
    return facts;
  }

private:
  /// Local days reach into the day or the year on each side.
  void add_calendar(Facts& facts, Stretch stretch) const {
    const Fields& fields = schedule_.fields();
    const bool one_day = stretch.end - stretch.begin == days{1};
    if (!one_day) facts.push_back(std::chrono::weekday{stretch.begin}.c_encoding());
    for (const sys_days day : {stretch.begin - days{1}, stretch.begin, stretch.end}) {
      const std::chrono::year_month_day date{day};
      const auto year = static_cast<int>(date.year());
      const auto month = static_cast<int>(static_cast<unsigned>(date.month()));
      const auto fires = [&] {
        return fields.months.contains(month) &&
               fields.days_in(shape_of(year, month))
                   .contains(static_cast<int>(static_cast<unsigned>(date.day())));
      };
      facts.push_back(fields.years.contains(year) && (!one_day || fires()) ? 1 : 0);
    }
  }

  /// A change of the clock reaches as far as it jumps.
  void add_clock(Facts& facts, Stretch stretch) const {
    facts.push_back(zone_.period_at(stretch.begin).offset.count());
    for (ZonePeriod period = zone_.period_at(stretch.begin - widest_jump);
         period.end <= stretch.end + widest_jump; period = zone_.period_at(period.end)) {
      const seconds reach = std::chrono::abs(period.jump_at_end);
      if (period.end + reach < stretch.begin || period.end - reach > stretch.end) continue;
      facts.insert(facts.end(), {(period.end - stretch.begin).count(), period.jump_at_end.count()});
    }
  }

  const Schedule& schedule_;
  Zone zone_;
};

class Comparison {
public:
  Comparison(const Schedule& first, const Schedule& second, sys_seconds after, const Zone& zone)
      : first_(first, zone),
        second_(second, zone),
        after_(after),
        same_seconds_(first.kind() == Schedule::Kind::fields &&
                      second.kind() == Schedule::Kind::fields &&
                      first.fields().seconds == second.fields().seconds &&
                      first_.in_step_with_utc(after) && second_.in_step_with_utc(after)) {}

  std::optional<Difference> in_year(std::chrono::year number) {
    const Stretch year{number / 1 / 1, (number + std::chrono::years{1}) / 1 / 1};
    if (seen_before(year)) return std::nullopt;
    for (sys_seconds after = std::max<sys_seconds>(after_, year.begin - seconds{1});;) {
      const sys_seconds soonest = std::min(first_.next(after), second_.next(after));
      if (soonest >= year.end) return std::nullopt;
      const sys_days day = std::chrono::floor<days>(soonest);
      const Stretch stretch{day, day + days{1}};
      if (const auto difference = seen_before(stretch) ? std::nullopt : step(after, stretch.end))
        return difference;
      after = stretch.end - seconds{1};
    }
  }

private:
  /// The caller compares a stretch of a new kind, and stops if they differ, so a kind seen before
  /// agreed.
  bool seen_before(Stretch stretch) {
    const bool whole = stretch.begin > after_ && stretch.end + widest_jump < latest_time;
    return whole &&
           !seen_.emplace(first_.facts_about(stretch), second_.facts_about(stretch)).second;
  }

  std::optional<Difference> step(sys_seconds after, sys_seconds end) const {
    for (;;) {
      const sys_seconds a = first_.next(after);
      const sys_seconds b = second_.next(after);
      if (std::min(a, b) >= end) return std::nullopt;
      if (a != b) return Difference{std::min(a, b), a < b};
      // Past a minute's first second, which a jump may supply, one shared time shows that the
      // minute is shared.
      const seconds into_minute = a.time_since_epoch() % 60;
      after = same_seconds_ && into_minute > seconds{} ? a - into_minute + seconds{59} : a;
    }
  }

  Side first_;
  Side second_;
  sys_seconds after_;
  bool same_seconds_;
  std::set<std::pair<Facts, Facts>> seen_;
};

}  // namespace

std::optional<Difference> first_difference(const Schedule& first, const Schedule& second,
                                           sys_seconds after, const Zone& zone) {
  after = std::clamp(after, earliest_time - seconds{1}, latest_time);
  const std::chrono::year begin = year_of(std::chrono::floor<days>(after));
  // Past the years that a field can list, all repeats after 400. The other 100 are the longest
  // interval, which must show that it divides the cycle.
  const std::chrono::year end =
      std::max(begin, std::chrono::year{Years::max}) + std::chrono::years{400 + 100 + 2};

  Comparison comparison{first, second, after, zone};
  for (auto year = begin; year < end; ++year) {
    if (const auto difference = comparison.in_year(year)) return difference;
  }
  return std::nullopt;
}

}  // namespace cronx
