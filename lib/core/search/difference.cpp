// Compares two schedules over one whole cycle of the calendar. What a schedule does in a year or a
// day follows from a few facts about that stretch, its signature. So the fire times themselves are
// compared only in stretches whose pair of signatures is new.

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

using Signature = std::vector<std::int64_t>;

/// One UTC day or one UTC year.
struct Stretch {
  sys_days begin;
  sys_days end;
};

std::chrono::year year_of(sys_days day) { return std::chrono::year_month_day{day}.year(); }

/// One of the two schedules, with the zone that it runs in.
class Side {
public:
  Side(const Schedule& schedule, const Zone& zone)
      : schedule_(schedule), zone_(schedule.own_zone().value_or(zone)) {}

  sys_seconds next(sys_seconds after) const {
    return schedule_.next(after, zone_).value_or(sys_seconds::max());
  }

  /// Whether its clock shows the same seconds as UTC, as every zone's has since 1972.
  bool has_whole_minute_offset(sys_seconds time) const {
    return zone_.period_at(time).offset.count() % 60 == 0;
  }

  /// All that decides its times within the stretch, counted from the stretch's beginning.
  Signature signature_of(Stretch stretch) const {
    Signature facts{(stretch.end - stretch.begin).count()};
    if (schedule_.kind() == Schedule::Kind::fields) {
      add_calendar(facts, stretch);
      add_clock(facts, stretch);
    } else {
      // An interval's first time in the stretch decides the rest.
      const auto first = std::min<sys_seconds>(next(stretch.begin - seconds{1}), stretch.end);
      facts.push_back((first - stretch.begin).count());
    }
    return facts;
  }

private:
  /// Adds which days or years the fields allow. The neighbouring ones count too, because local days
  /// overlap two days of UTC.
  void add_calendar(Signature& facts, Stretch stretch) const {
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

  /// Adds the offset, and each change of the clock that affects the stretch. A change affects times
  /// as far from it as the clock jumps.
  void add_clock(Signature& facts, Stretch stretch) const {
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
        same_seconds_(
            first.kind() == Schedule::Kind::fields && second.kind() == Schedule::Kind::fields &&
            first.fields().seconds == second.fields().seconds &&
            first_.has_whole_minute_offset(after) && second_.has_whole_minute_offset(after)) {}

  std::optional<Difference> in_year(std::chrono::year number) {
    const Stretch year{number / 1 / 1, (number + std::chrono::years{1}) / 1 / 1};
    if (seen_before(year)) return std::nullopt;
    for (sys_seconds after = std::max<sys_seconds>(after_, year.begin - seconds{1});;) {
      const sys_seconds soonest = std::min(first_.next(after), second_.next(after));
      if (soonest >= year.end) return std::nullopt;
      const sys_days day = std::chrono::floor<days>(soonest);
      const Stretch stretch{day, day + days{1}};
      if (!seen_before(stretch)) {
        if (const auto difference = compare_times(after, stretch.end)) return difference;
      }
      after = stretch.end - seconds{1};
    }
  }

private:
  /// Records the stretch's signatures, and returns whether they were known. Known ones mean that
  /// the schedules agree in it, since the search would have ended at a difference.
  bool seen_before(Stretch stretch) {
    const bool whole = stretch.begin > after_ && stretch.end + widest_jump < latest_time;
    return whole &&
           !seen_.emplace(first_.signature_of(stretch), second_.signature_of(stretch)).second;
  }

  /// Steps through the times of both schedules after `after` and before `end`.
  std::optional<Difference> compare_times(sys_seconds after, sys_seconds end) const {
    for (;;) {
      const sys_seconds a = first_.next(after);
      const sys_seconds b = second_.next(after);
      if (std::min(a, b) >= end) return std::nullopt;
      if (a != b) return Difference{std::min(a, b), a < b};
      // With equal seconds fields, one shared time shows that the rest of its minute is shared. A
      // time at second 0 does not, because a jump of the clock may have moved it there.
      const seconds into_minute = a.time_since_epoch() % 60;
      after = same_seconds_ && into_minute > seconds{} ? a - into_minute + seconds{59} : a;
    }
  }

  Side first_;
  Side second_;
  sys_seconds after_;
  bool same_seconds_;
  std::set<std::pair<Signature, Signature>> seen_;
};

}  // namespace

std::optional<Difference> first_difference(const Schedule& first, const Schedule& second,
                                           sys_seconds after, const Zone& zone) {
  after = std::clamp(after, earliest_time - seconds{1}, latest_time);
  const std::chrono::year begin = year_of(std::chrono::floor<days>(after));
  // After the last year that a field can list, the calendar repeats every 400 years. An interval
  // can be 100 years long, so it may take that much longer to show that it does not divide the
  // cycle.
  const std::chrono::year end =
      std::max(begin, std::chrono::year{Years::max}) + std::chrono::years{400 + 100 + 2};

  Comparison comparison{first, second, after, zone};
  for (auto year = begin; year < end; ++year) {
    if (const auto difference = comparison.in_year(year)) return difference;
  }
  return std::nullopt;
}

}  // namespace cronx
