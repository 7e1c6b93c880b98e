#include "core/syntax/translation.hpp"

#include <algorithm>
#include <chrono>

#include "core/syntax/expression_reader.hpp"
#include "core/syntax/writer.hpp"

namespace cronx {
namespace {

/// The fields of an interval, if it divides a minute, or is whole minutes and divides an hour. The
/// times of a longer one would depend on the zone.
std::optional<Fields> fields_of_interval(std::chrono::seconds interval) {
  const auto seconds = interval.count();
  if (60 % seconds == 0)
    return Fields{.seconds = ValueSet::range(0, 59, static_cast<int>(seconds))};
  if (seconds % 60 != 0 || 3600 % seconds != 0) return std::nullopt;
  return Fields{.minutes = ValueSet::range(0, 59, static_cast<int>(seconds / 60))};
}

std::optional<Fields> fields_of(const Schedule& schedule) {
  if (schedule.own_zone() || schedule.kind() == Schedule::Kind::reboot) return std::nullopt;
  if (schedule.kind() == Schedule::Kind::interval) return fields_of_interval(schedule.interval());
  return schedule.fields().simplified();
}

}  // namespace

std::optional<Schedule> likely_reading(std::string_view text, const ParseOptions& options) {
  Schedule schedule = ExpressionReader::blank();
  Syntax syntax;
  if (ExpressionReader::read(text, options, schedule, &syntax) || !syntax.misreadings.empty())
    return std::nullopt;
  // A last field that fits only as a second is more often a mistyped weekday.
  const bool has_late_second =
      rules_of(options.dialect).has(Feature::second_last) && syntax.of(Field::second).length > 0;
  if (has_late_second) return std::nullopt;
  return schedule;
}

std::vector<Schedule> readings_of(std::string_view text, const ParseOptions& options) {
  std::vector<Schedule> readings;
  for (const bool last_resort : {false, true}) {
    for (const Dialect dialect : all_dialects) {
      if (rules_of(dialect).has(Feature::last_resort) != last_resort) continue;
      if (const auto reading = likely_reading(text, {.dialect = dialect, .seed = options.seed}))
        readings.push_back(*reading);
    }
    if (!readings.empty()) break;
  }
  return readings;
}

bool agree_but_for_days(const Schedule& first, const Schedule& second) {
  if (first.kind() != second.kind() || first.interval() != second.interval()) return false;
  const Fields& a = first.fields();
  const Fields& b = second.fields();
  return a.seconds == b.seconds && a.minutes == b.minutes && a.hours == b.hours &&
         a.months == b.months && a.years == b.years;
}

std::optional<std::string> translated(std::span<const Schedule> readings, Dialect dialect) {
  const std::chrono::seconds interval = readings.front().interval();
  if (rules_of(dialect).has(Feature::seconds_interval) && interval.count() > 0 &&
      interval.count() < 60)
    return std::to_string(interval.count()) + " seconds";
  const std::optional<Fields> fields = fields_of(readings.front());
  const auto agrees = [&](const Schedule& reading) { return fields_of(reading) == fields; };
  if (!fields || !std::ranges::all_of(readings, agrees)) return std::nullopt;
  return write_fields(*fields, readings.front().is_fixed_time(), rules_of(dialect)).text;
}

std::optional<DaysOfWeek> weekdays_in_cron(std::string_view field) {
  const auto schedule = likely_reading(std::string{"* * * * "}.append(field), {});
  if (!schedule) return std::nullopt;
  return schedule->fields().weekdays;
}

}  // namespace cronx
