// From times and days to as few expressions as say them, none of which shares an instant with
// another.

#include <algorithm>
#include <map>

#include <cronx/english.hpp>
#include <cronx/spelling.hpp>

#include "core/english/clause.hpp"
#include "core/english/days.hpp"
#include "core/english/wording.hpp"
#include "core/search/month.hpp"
#include "core/syntax/writer.hpp"
#include "core/text/ascii.hpp"

namespace cronx {
namespace english {
namespace {

using Kind = Clause::Kind;

constexpr std::size_t max_expressions = 60;
/// Past this many lines, a plain interval reads better as `@every`.
constexpr std::size_t max_lines_for_interval = 4;

/// Times of day, on the days that `days` names.
struct Part {
  Fields days;
  TimesOfDay times;
  Span span;
  /// It was asked for as "every so long", and not as times of day.
  bool repeats;
};

/// One schedule for the days of two, if the fields can say that.
std::optional<Fields> merged(Fields a, const Fields& b) {
  if (a.years != b.years) return std::nullopt;
  if (a.days == b.days && a.weekdays == b.weekdays && a.day_rule == b.day_rule) {
    a.months |= b.months;
    return a;
  }
  const auto needs_both = [](const Fields& fields) {
    return fields.day_rule == DayRule::both &&
           fields.days.is_every_day() == fields.weekdays.is_every_day();
  };
  if (a.months != b.months || needs_both(a) || needs_both(b)) return std::nullopt;
  const auto dates = [](const Fields& fields) {
    return fields.days.is_every_day() ? DaysOfMonth{} : fields.days;
  };
  const auto weekdays = [](const Fields& fields) {
    return fields.weekdays.is_every_day() ? DaysOfWeek{} : fields.weekdays;
  };
  a.days = united(dates(a), dates(b));
  a.weekdays = united(weekdays(a), weekdays(b));
  a.day_rule = is_empty(a.days) || is_empty(a.weekdays) ? DayRule::both : DayRule::either;
  if (is_empty(a.days)) a.days.numbered = all_days;
  if (is_empty(a.weekdays)) a.weekdays.every = all_weekdays;
  return a.simplified();
}

struct Overlap {
  bool shared = false;
  bool only_in_first = false;
  bool only_in_second = false;
};

Overlap compare_days(const Fields& a, const Fields& b) {
  Overlap overlap;
  bool share_a_year = false;
  // One year past the last that can be listed stands for all the later ones.
  for (int year = Years::min; year <= Years::max + 1; ++year) {
    share_a_year |= a.years.contains(year) && b.years.contains(year);
    overlap.only_in_first |= a.years.contains(year) && !b.years.contains(year);
    overlap.only_in_second |= b.years.contains(year) && !a.years.contains(year);
  }
  for (const int month : a.months | b.months) {
    any_shape_of(month, [&](MonthShape shape) {
      const ValueSet first = a.months.contains(month) ? a.days_in(shape) : ValueSet{};
      const ValueSet second = b.months.contains(month) ? b.days_in(shape) : ValueSet{};
      overlap.shared |= share_a_year && !(first & second).empty();
      overlap.only_in_first |= !(first - second).empty();
      overlap.only_in_second |= !(second - first).empty();
      return false;
    });
  }
  return overlap;
}

/// Takes from one of two parts the instants that both have.
void separate(Part& earlier, Part& later, const Words& words) {
  const auto disjoint = [](ValueSet a, ValueSet b) { return (a & b).empty(); };
  if (std::equal(earlier.times.begin(), earlier.times.end(), later.times.begin(), disjoint)) return;
  const Overlap overlap = compare_days(earlier.days, later.days);
  if (!overlap.shared) return;
  if (overlap.only_in_first && overlap.only_in_second)
    words.refuse(later.span,
                 "{} would run twice at once on some days; name days or times that do not overlap");
  TimesOfDay& narrow = overlap.only_in_second ? earlier.times : later.times;
  const TimesOfDay& wide = overlap.only_in_second ? later.times : earlier.times;
  for (std::size_t minute = 0; minute < narrow.size(); ++minute)
    narrow[minute] = narrow[minute] - wide[minute];
}

void add_part(std::vector<Part>& parts, const Part& part) {
  for (Part& earlier : parts) {
    if (earlier.days == part.days) {
      for (std::size_t minute = 0; minute < part.times.size(); ++minute)
        earlier.times[minute] |= part.times[minute];
      return;
    }
    if (const auto days =
            earlier.times == part.times ? merged(earlier.days, part.days) : std::nullopt) {
      earlier.days = *days;
      return;
    }
  }
  parts.push_back(part);
}

void check_can_fire(const Fields& days, Span span, const Words& words) {
  if (days.can_fire()) return;
  const std::string sentence = explain(Schedule{days});
  words.refuse(span, "this never happens" + sentence.substr(sentence.find(':')));
}

std::vector<Part> parts_of(const std::vector<Rule>& rules, const Words& words) {
  std::vector<Part> parts;
  for (const Rule& rule : rules) {
    const std::vector<Fields> groups = resolve_days(rule, words);
    const Span span = span_of(rule);
    const TimesOfDay times = resolve_times(rule, groups.size() == 1 && is_daily(groups[0]), words);
    if (times == TimesOfDay{}) words.refuse(span, "{} leaves no time of day");
    for (const Fields& days : groups) {
      Fields in_any_year = days;
      in_any_year.years = {};
      check_can_fire(in_any_year, span, words);
      add_part(parts, {days, times, span, repeats_within_day(rule)});
    }
  }
  for (const Part& part : parts) check_can_fire(part.days, part.span, words);
  for (std::size_t later = 1; later < parts.size(); ++later)
    for (std::size_t earlier = 0; earlier < later; ++earlier)
      separate(parts[earlier], parts[later], words);
  return parts;
}

/// For each set that occurs in `sets`, the places where it does.
std::map<std::uint64_t, ValueSet> places_by_set(std::span<const ValueSet> sets) {
  std::map<std::uint64_t, ValueSet> places;
  for (std::size_t place = 0; place < sets.size(); ++place)
    if (!sets[place].empty()) places[sets[place].bits()].insert(static_cast<int>(place));
  return places;
}

/// An expression is all of its seconds in all of its minutes in all of its hours, so this cuts the
/// times into such blocks: by hours that are alike or by minutes that are alike, whichever gives
/// fewer.
std::vector<Fields> blocks_of(const Part& part) {
  struct Grid {
    std::array<ValueSet, 24> minutes_of_hour{};
    std::array<ValueSet, 60> hours_of_minute{};
  };
  std::map<std::uint64_t, Grid> grids;
  for (int minute = 0; minute < 1440; ++minute) {
    if (part.times[minute].empty()) continue;
    Grid& grid = grids[part.times[minute].bits()];
    grid.minutes_of_hour[minute / 60].insert(minute % 60);
    grid.hours_of_minute[minute % 60].insert(minute / 60);
  }
  std::vector<Fields> blocks;
  for (const auto& [seconds, grid] : grids) {
    const auto by_hour = places_by_set(grid.minutes_of_hour);
    const auto by_minute = places_by_set(grid.hours_of_minute);
    const bool use_hours = by_hour.size() <= by_minute.size();
    for (const auto& [set, places] : use_hours ? by_hour : by_minute) {
      Fields& block = blocks.emplace_back(part.days);
      block.seconds = ValueSet::from_bits(seconds);
      block.minutes = use_hours ? ValueSet::from_bits(set) : places;
      block.hours = use_hours ? places : ValueSet::from_bits(set);
    }
  }
  const auto first_time = [](const Fields& block) {
    return std::array{block.hours.first(), block.minutes.first(), block.seconds.first()};
  };
  std::sort(blocks.begin(), blocks.end(),
            [&](const Fields& a, const Fields& b) { return first_time(a) < first_time(b); });
  return blocks;
}

/// "Every 2 hours" is written `*/2`, and so follows the clock when daylight saving starts or ends.
Schedule schedule_of(const Fields& block, bool repeats) {
  const bool has_step =
      plain_cycle_of(block.minutes, 60) != 0 || plain_cycle_of(block.hours, 24) != 0;
  if (!repeats || !has_step) return Schedule{block};
  return Schedule::parse(write_fields(block, false, rules_of(Dialect::cron)).text.value_or(""));
}

/// The length of a phrase that says nothing but "every so long".
std::optional<std::chrono::seconds> plain_interval(const Phrase& phrase, const Words& words) {
  if (phrase.rules.size() != 1 || phrase.rules[0].size() != 1) return std::nullopt;
  const Clause& clause = phrase.rules[0][0];
  if (clause.is(Kind::cadence) && clause.unit <= Unit::week)
    return std::chrono::seconds{seconds_in(clause.unit)};
  if (!clause.is(Kind::period)) return std::nullopt;
  const ParseResult written = Schedule::try_parse("@every " + std::to_string(clause.amount) + 's');
  if (!written) words.refuse(clause.span, written.error().what());
  return written->interval();
}

const Clause* setting(const Phrase& phrase, Kind kind, const Words& words) {
  const Clause* found = nullptr;
  for (const Clause& clause : phrase.settings) {
    if (!clause.is(kind)) continue;
    if (found != nullptr && !equal_ignoring_case(words.text(found->span), words.text(clause.span)))
      words.refuse_pair(found->span, clause.span);
    found = &clause;
  }
  return found;
}

std::vector<Schedule> schedules_of(const Phrase& phrase, const Words& words) {
  if (const Clause* startup = setting(phrase, Kind::startup, words)) {
    if (!phrase.rules.empty() || phrase.settings.size() > 1)
      words.refuse(startup->span, "{} cannot be combined with anything else");
    return {Schedule::reboot()};
  }
  if (phrase.rules.empty()) words.refuse(phrase.settings[0].span, "{} needs a time or a day");
  const std::optional<std::chrono::seconds> interval = plain_interval(phrase, words);
  const Clause* epoch = setting(phrase, Kind::epoch, words);
  if (epoch != nullptr && !interval)
    words.refuse(epoch->span, "{} goes only with a plain interval, such as \"every 7 minutes\"");
  if (interval && (epoch != nullptr ||
                   (phrase.rules[0][0].is(Kind::period) && day_seconds % interval->count() != 0)))
    return {Schedule::every(*interval)};

  std::vector<Schedule> schedules;
  for (const Part& part : parts_of(phrase.rules, words))
    for (const Fields& block : blocks_of(part))
      schedules.push_back(schedule_of(block, part.repeats));
  if (interval && schedules.size() > max_lines_for_interval) return {Schedule::every(*interval)};
  if (schedules.size() > max_expressions)
    words.refuse(span_of(phrase.rules.back()), "this would take more than 60 expressions");
  return schedules;
}

Zone zone_named(Span span, const Words& words) {
  std::string_view name = words.text(span);
  // "UTC+05:30" is the offset itself.
  if (name.size() > 3 && equal_ignoring_case(name.substr(0, 3), "utc")) name.remove_prefix(3);
  try {
    return Zone::named(name);
  } catch (const ParseError& error) {
    words.refuse(span, error.what(), error.fix());
  }
}

}  // namespace
}  // namespace english

std::vector<std::string> make(std::string_view phrase) {
  if (phrase.size() > max_phrase_bytes)
    throw ParseError{"the phrase is longer than the limit of 8 KiB"};
  english::Words words{phrase};
  if (words.peek().is(english::Word::Kind::end))
    throw ParseError{"the phrase is empty; try \"every weekday at 9:30am\""};
  const english::Phrase read = english::read_phrase(words);
  const english::Clause* zone = english::setting(read, english::Kind::zone, words);
  std::vector<std::string> expressions;
  for (const Schedule& schedule : english::schedules_of(read, words))
    expressions.push_back(to_expression(
        zone == nullptr ? schedule : schedule.in_zone(english::zone_named(zone->span, words))));
  return expressions;
}

}  // namespace cronx
