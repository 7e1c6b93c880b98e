#include "core/zone/posix_rule.hpp"

#include <algorithm>

#include "core/text/scanner.hpp"

namespace cronx {
namespace {

using std::chrono::seconds;
using Change = PosixRule::Change;

std::optional<std::string_view> take_abbreviation(Scanner& scanner) {
  const bool bracketed = scanner.take('<');
  const std::string_view name = scanner.take_while([bracketed](char c) {
    return is_letter(c) || (bracketed && (is_digit(c) || c == '+' || c == '-'));
  });
  if (name.size() < 3 || name.size() > 15 || (bracketed && !scanner.take('>'))) return std::nullopt;
  return name;
}

/// `[+-]hh[:mm[:ss]]`
std::optional<seconds> take_time(Scanner& scanner, int most_hours) {
  const bool negative = !scanner.take('+') && scanner.take('-');
  const auto hour = scanner.take_number(0, most_hours);
  const auto minute = scanner.take(':') ? scanner.take_number(0, 59) : 0;
  const auto second = scanner.take(':') ? scanner.take_number(0, 59) : 0;
  if (!hour || !minute || !second) return std::nullopt;
  const seconds time{*hour * 3600 + *minute * 60 + *second};
  return negative ? -time : time;
}

/// An abbreviation and an offset, which POSIX counts westward. With `implied_offset`, the offset
/// may be left out.
std::optional<ClockSetting> take_setting(Scanner& scanner, std::optional<seconds> implied_offset) {
  const auto name = take_abbreviation(scanner);
  if (!name) return std::nullopt;
  if (implied_offset && (scanner.done() || scanner.peek() == ',')) {
    return ClockSetting{*implied_offset, std::string{*name}};
  }
  const auto west = take_time(scanner, 24);
  if (!west) return std::nullopt;
  return ClockSetting{-*west, std::string{*name}};
}

/// `,date[/time]`
std::optional<Change> take_change(Scanner& scanner) {
  if (!scanner.take(',')) return std::nullopt;
  Change change;
  const auto take_into = [&scanner](int& part, int least, int most) {
    part = scanner.take_number(least, most).value_or(-1);
    return part >= 0;
  };
  bool valid = false;
  if (scanner.take('M')) {
    valid = take_into(change.month, 1, 12) && scanner.take('.') && take_into(change.week, 1, 5) &&
            scanner.take('.') && take_into(change.day, 0, 6);
  } else if (scanner.take('J')) {
    change.form = Change::Form::day_without_leap;
    valid = take_into(change.day, 1, 365);
  } else {
    change.form = Change::Form::day_from_zero;
    valid = take_into(change.day, 0, 365);
  }
  const auto time = scanner.take('/') ? take_time(scanner, 167) : change.time;
  if (!valid || !time) return std::nullopt;
  change.time = *time;
  return change;
}

std::chrono::sys_days day_of(const Change& change, std::chrono::year year) {
  using std::chrono::days;
  using std::chrono::sys_days;
  if (change.form == Change::Form::day_from_zero) return sys_days{year / 1 / 1} + days{change.day};
  if (change.form == Change::Form::day_without_leap) {
    return sys_days{year / 1 / 1} +
           days{year.is_leap() && change.day >= 60 ? change.day : change.day - 1};
  }
  const std::chrono::weekday weekday{static_cast<unsigned>(change.day)};
  if (change.week == 5) return sys_days{year / change.month / weekday[std::chrono::last]};
  return sys_days{year / change.month / weekday[static_cast<unsigned>(change.week)]};
}

}  // namespace

std::optional<PosixRule> PosixRule::parse(std::string_view text) {
  Scanner scanner{text};
  const auto standard = take_setting(scanner, std::nullopt);
  if (!standard) return std::nullopt;
  PosixRule rule{.standard = *standard, .daylight = std::nullopt};
  if (scanner.done()) return rule;

  rule.daylight = take_setting(scanner, standard->offset + std::chrono::hours{1});
  if (!rule.daylight) return std::nullopt;
  if (scanner.done()) return rule;

  const auto start = take_change(scanner);
  const auto end = take_change(scanner);
  if (!start || !end || !scanner.done()) return std::nullopt;
  rule.start = *start;
  rule.end = *end;
  return rule;
}

std::vector<PosixRule::Switch> PosixRule::switches(std::chrono::year first,
                                                   std::chrono::year last) const {
  std::vector<Switch> result;
  if (!daylight) return result;
  result.reserve(2 * static_cast<std::size_t>((last - first).count() + 1));
  // A transition goes after any others at the same instant, and so overrides them. Daylight saving
  // all year is written as an end that coincides with the next start.
  const auto add = [&result](std::chrono::sys_seconds at, const ClockSetting& setting) {
    const auto earlier = std::find_if(result.rbegin(), result.rend(),
                                      [at](const auto& other) { return other.at <= at; });
    result.insert(earlier.base(), {at, &setting});
  };
  for (auto year = first; year <= last; ++year) {
    add(day_of(start, year) + start.time - standard.offset, *daylight);
    add(day_of(end, year) + end.time - daylight->offset, standard);
  }
  return result;
}

}  // namespace cronx
