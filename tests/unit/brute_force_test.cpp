// Checks the search against a model that shares no code with it: the model builds its own value
// tables beside the text, and asks the C library for the wall clock at every minute.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cronx/schedule.hpp>
#include <ctime>
#include <set>

#include "support/environment.hpp"
#include "support/schedules.hpp"

namespace cronx::test {
namespace {

using std::chrono::seconds;
using std::chrono::sys_seconds;

struct ModelField {
  std::string text;
  std::set<int> values;

  bool starred() const { return text.front() == '*'; }
};

/// Leans towards `likely`, so that the times fall on the day and the hours of the change.
ModelField random_field(Dice& dice, int least, int most, int star_percent, int likely) {
  ModelField field;
  do {
    const bool star = dice.chance(star_percent);
    const int size = most - least + 1;
    const int first = star ? least
                      : dice.chance(70)
                          ? least + (likely - least + size + dice.between(-1, 1)) % size
                          : dice.between(least, most);
    const int reach = star ? size - 1 : dice.chance(60) ? 0 : dice.between(1, size - 1);
    const int step = reach > 0 && dice.chance(40) ? dice.between(2, size / 2) : 1;
    const auto wrap = [&](int value) { return value > most ? value - size : value; };
    for (int value = first; value <= first + reach; value += step) field.values.insert(wrap(value));
    field.text += field.text.empty() ? "" : ",";
    field.text += star         ? "*"
                  : reach == 0 ? std::to_string(first)
                               : fmt::format("{}-{}", first, wrap(first + reach));
    field.text += step > 1 ? fmt::format("/{}", step) : "";
  } while (dice.chance(25));
  return field;
}

std::tm as_calendar(std::time_t wall) {
  std::tm parts{};
  gmtime_r(&wall, &parts);
  return parts;
}

int days_left_in_month(std::time_t wall) {
  int left = 0;
  while (as_calendar(wall + std::time_t{86400} * (left + 1)).tm_mday != 1) ++left;
  return left;
}

/// The weekday of the same month that is nearest to `target`, found by trying ever further days.
int nearest_weekday(const std::tm& today, int length, int target) {
  for (const int shift : {0, -1, 1, -2, 2}) {
    const int day = target + shift;
    const int weekday = (today.tm_wday + day - today.tm_mday + 35) % 7;
    if (target <= length && day >= 1 && day <= length && weekday != 0 && weekday != 6) return day;
  }
  return 0;
}

class Model {
public:
  Model(Dice& dice, const std::tm& change)
      : minute_(random_field(dice, 0, 59, 15, change.tm_min)),
        hour_(random_field(dice, 0, 23, 20, change.tm_hour)),
        date_(random_field(dice, 1, 31, 60, change.tm_mday)),
        month_(random_field(dice, 1, 12, 85, change.tm_mon + 1)),
        weekday_(random_field(dice, 0, 6, 60, change.tm_wday)),
        from_end_(dice.chance(15) ? dice.between(0, 30) : -1),
        nearest_(dice.chance(15) ? std::min(change.tm_mday + dice.between(0, 1), 31) : 0),
        occurrence_(dice.chance(20) ? dice.between(1, 6) : 0),
        occurring_day_(change.tm_wday),
        both_(dice.chance(15)),
        gap_(dice.chance(75) ? DstGap::run : DstGap::skip),
        repeat_(dice.pick(
            std::vector{DstRepeat::first, DstRepeat::first, DstRepeat::last, DstRepeat::both})) {}

  std::string expression() const {
    std::string date = date_.text;
    if (from_end_ >= 0) date += fmt::format(",L-{}", from_end_);
    if (nearest_ > 0) date += fmt::format(",{}W", nearest_);
    std::string weekday = (both_ ? "+" : "") + weekday_.text;
    if (occurrence_ > 0)
      weekday += fmt::format(",{}#{}", occurring_day_,
                             occurrence_ == 6 ? "L" : std::to_string(occurrence_));
    return fmt::format("{} {} {} {} {}", minute_.text, hour_.text, date, month_.text, weekday);
  }

  ParseOptions options() const { return {.dst_gap = gap_, .dst_repeat = repeat_}; }

  /// The positions in `walls`, the clock's readings at successive minutes, at which it fires.
  std::vector<std::size_t> firings(const std::vector<std::time_t>& walls) const {
    const bool fixed = !minute_.starred() && !hour_.starred();
    std::vector<std::size_t> fired;
    for (std::size_t i = 1; i < walls.size(); ++i) {
      bool fires = names(walls[i]);
      const auto shown = [&](std::size_t begin, std::size_t end) {
        return std::count(walls.begin() + static_cast<long>(begin),
                          walls.begin() + static_cast<long>(end), walls[i]) > 0;
      };
      if (fires && fixed && repeat_ == DstRepeat::first) fires = !shown(i > 200 ? i - 200 : 0, i);
      if (fires && fixed && repeat_ == DstRepeat::last)
        fires = !shown(i + 1, std::min(i + 200, walls.size()));
      const bool made_up =
          fixed && gap_ == DstGap::run && walls[i] - walls[i - 1] - 60 < std::time_t{3} * 3600;
      for (std::time_t skipped = walls[i - 1] + 60; made_up && skipped < walls[i]; skipped += 60)
        fires |= names(skipped);
      if (fires) fired.push_back(i);
    }
    return fired;
  }

private:
  bool names(std::time_t wall) const {
    if (!minute_.values.contains(static_cast<int>(wall / 60 % 60)) ||
        !hour_.values.contains(static_cast<int>(wall / 3600 % 24)))
      return false;
    const std::tm now = as_calendar(wall);
    const int left = days_left_in_month(wall);
    const bool by_date =
        date_.values.contains(now.tm_mday) || left == from_end_ ||
        (nearest_ > 0 && nearest_weekday(now, now.tm_mday + left, nearest_) == now.tm_mday);
    const bool occurs = occurrence_ == 6 ? left < 7 : (now.tm_mday + 6) / 7 == occurrence_;
    const bool by_weekday =
        weekday_.values.contains(now.tm_wday) || (occurs && now.tm_wday == occurring_day_);
    const bool day = both_ || date_.starred() || weekday_.starred() ? by_date && by_weekday
                                                                    : by_date || by_weekday;
    return day && month_.values.contains(now.tm_mon + 1);
  }

  ModelField minute_, hour_, date_, month_, weekday_;
  int from_end_, nearest_, occurrence_, occurring_day_;
  bool both_;
  DstGap gap_;
  DstRepeat repeat_;
};

std::time_t wall_clock_at(std::time_t time) {
  std::tm parts{};
  localtime_r(&time, &parts);
  return time + parts.tm_gmtoff;
}

/// The hours in which the C library's offset changes.
std::vector<std::time_t> changes_in(int year) {
  const std::time_t begin = instant(fmt::format("{}-01-01", year)).time_since_epoch().count();
  std::vector<std::time_t> changes;
  for (std::time_t time = begin; time < begin + std::time_t{365} * 86400; time += 3600) {
    if (wall_clock_at(time + 3600) - wall_clock_at(time) != 3600) changes.push_back(time + 3600);
  }
  return changes;
}

void check_around(std::time_t change, const Zone& zone, Dice& dice) {
  constexpr int minutes_each_way = 3 * 24 * 60;
  constexpr int margin = 300;  // The model cannot see a repeat that begins outside its window.
  const auto time_at = [&](std::size_t minute) {
    return sys_seconds{seconds{change + (static_cast<long>(minute) - minutes_each_way) * 60}};
  };
  std::vector<std::time_t> walls;
  for (std::size_t minute = 0; minute <= std::size_t{2} * minutes_each_way; ++minute)
    walls.push_back(wall_clock_at(time_at(minute).time_since_epoch().count()));

  for (int round = 0; round < 12; ++round) {
    const Model model{dice, as_calendar(walls[minutes_each_way - dice.between(0, 1) * 60])};
    const std::string expression = model.expression();
    CAPTURE(expression);
    const Schedule schedule = Schedule::parse(expression, model.options());
    std::set<sys_seconds> expected;
    for (const std::size_t minute : model.firings(walls)) expected.insert(time_at(minute));

    for (int probe = 0; probe < 150; ++probe) {
      const int reach = probe % 3 == 0 ? minutes_each_way - margin : 150;
      const sys_seconds start = time_at(minutes_each_way + dice.between(-reach, reach)) +
                                seconds{dice.chance(60) ? 0 : dice.between(-1, 30)};
      CAPTURE(start.time_since_epoch().count());
      const auto after = expected.upper_bound(start);
      const auto before = expected.lower_bound(start);
      const sys_seconds next = schedule.next(start, zone).value_or(sys_seconds::max());
      const sys_seconds prev = schedule.prev(start, zone).value_or(sys_seconds::min());
      REQUIRE((after != expected.end() ? next == *after : next > time_at(walls.size() - 1)));
      REQUIRE((before != expected.begin() ? prev == *std::prev(before) : prev <= time_at(0)));
      REQUIRE(schedule.matches(start, zone) == expected.contains(start));
    }
  }
}

TEST_CASE("next, prev and matches agree with brute force around real changes of the clock") {
  const std::pair<const char*, int> places[] = {
      {"America/New_York", 2027}, {"America/Santiago", 2024},    {"America/Havana", 2025},
      {"Africa/Cairo", 2025},     {"Australia/Lord_Howe", 2027}, {"Pacific/Chatham", 2027},
      {"Antarctica/Troll", 2027}, {"Europe/Dublin", 2027},       {"Africa/Casablanca", 2024},
      {"Pacific/Apia", 2011},     {"America/Nuuk", 2024},        {"Asia/Gaza", 2025},
      {"Antarctica/Casey", 2020}, {"America/New_York", 2038},    {"America/Nuuk", 2050},
      {"Asia/Gaza", 2100},        {"Europe/Dublin", 2441},       {"Australia/Lord_Howe", 9998}};
  Dice dice{7};
  for (const auto& place : places) {
    const std::string name = place.first;
    CAPTURE(name);
    const SystemZone system_zone{CRONX_ZONE_DIRECTORY "/" + name};
    const auto changes = changes_in(place.second);
    REQUIRE(changes.size() >= 2);
    for (const std::time_t change : changes) check_around(change, Zone::named(name), dice);
  }
}

}  // namespace
}  // namespace cronx::test
