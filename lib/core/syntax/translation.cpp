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

std::vector<Schedule> readings_of(std::string_view text, const ParseOptions& options) {
  std::vector<Schedule> readings;
  for (const Dialect dialect : all_dialects) {
    Schedule schedule = ExpressionReader::blank();
    if (!ExpressionReader::read(text, {.dialect = dialect, .seed = options.seed}, schedule))
      readings.push_back(schedule);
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
  const std::optional<Fields> fields = fields_of(readings.front());
  const auto agrees = [&](const Schedule& reading) { return fields_of(reading) == fields; };
  if (!fields || !std::ranges::all_of(readings, agrees)) return std::nullopt;
  return write_fields(*fields, readings.front().is_fixed_time(), rules_of(dialect)).text;
}

}  // namespace cronx
