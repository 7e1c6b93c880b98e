// Fixed times that the zone's clock will jump over or show twice.

#include <fmt/format.h>

#include <cronx/time.hpp>

#include "core/check/subject.hpp"
#include "core/search/clock_change.hpp"
#include "core/syntax/writer.hpp"

namespace cronx {
namespace {

using std::chrono::local_seconds;

/// Within this, a change of the clock falls on every date that it can fall on.
constexpr std::chrono::years look_ahead{12};

int hour_of(local_seconds time) {
  return static_cast<int>((time - std::chrono::floor<std::chrono::days>(time)) /
                          std::chrono::hours{1});
}

/// As the wall clock shows it, such as `2027-03-14` and `02:30`.
std::pair<std::string, std::string> date_and_time(local_seconds time) {
  const std::string text =
      format_time(std::chrono::sys_seconds{time.time_since_epoch()}, Zone::utc());
  return {text.substr(0, 10), text.substr(11, 5)};
}

struct Hit {
  ZonePeriod period;
  local_seconds time;
};

struct Outlook {
  ValueSet disturbed_hours;
  std::optional<Hit> gap;
  std::optional<Hit> repeat;
};

Outlook outlook_for(const Subject& subject) {
  Outlook outlook;
  for (ZonePeriod period = subject.zone.period_at(subject.now);
       period.end < subject.now + look_ahead;) {
    period = subject.zone.period_at(period.end);
    const DisturbedTimes disturbed{period};
    ValueSet hours;
    for (auto time = disturbed.begin; time < disturbed.end; time += std::chrono::minutes{15})
      hours.insert(hour_of(time));
    outlook.disturbed_hours |= hours;

    std::optional<Hit>& hit = period.jump_at_begin.count() > 0 ? outlook.gap : outlook.repeat;
    if (hit || (hours & subject.fields().hours).empty()) continue;
    if (const auto time = disturbed.first_of(subject.fields())) hit = Hit{period, *time};
  }
  return outlook;
}

void report(const Subject& subject, std::string_view code, const std::string& reason,
            ValueSet disturbed_hours) {
  const ValueSet hours = subject.fields().hours;
  const ValueSet affected = hours & disturbed_hours;
  const ValueSet later = ValueSet::range(affected.first(), 23) - disturbed_hours;
  const ValueSet calm = all_hours - disturbed_hours;
  const int refuge = !later.empty()  ? later.first()
                     : !calm.empty() ? calm.last()
                                     : affected.first();

  const bool is_word = subject.syntax.of(Field::hour).length == 0;  // As @daily is.
  std::string effect;
  std::string fix;
  if (affected.size() == 1 && !hours.contains(refuge)) {
    effect = fmt::format("; the fix moves it to hour {}, which the change leaves alone", refuge);
    Fields moved = subject.fields();
    moved.hours = (hours - affected) | ValueSet{refuge};
    fix = is_word ? replaced(subject.expression, subject.syntax.body,
                             *write_fields(moved, true, subject.rules()).text)
                  : subject.with(Field::hour, write_list(moved.hours));
  } else if (subject.rules().has(Feature::zone_prefix)) {
    effect = "; the fix reads the times in UTC, which never changes";
    fix = fmt::format("CRON_TZ=UTC {}", subject.syntax.body.in(subject.expression));
  }
  subject.report(code, is_word ? subject.syntax.body : subject.syntax.of(Field::hour),
                 reason + effect, fix);
}

}  // namespace

void check_daylight_saving(const Subject& subject) {
  if (!subject.schedule.is_fixed_time()) return;
  const auto [disturbed_hours, gap, repeat] = outlook_for(subject);
  const DstRule rule = subject.schedule.dst_rule();
  if (gap) {
    const auto [date, time] = date_and_time(gap->time);
    const std::string outcome =
        fires_at_jump(subject.fields(), rule, gap->period)
            ? "fires at " + date_and_time(DisturbedTimes{gap->period}.end).second
            : "does not fire";
    report(subject, "dst-gap",
           fmt::format("on {} the clock in {} jumps over {}, so this {} then", date,
                       subject.zone.name(), time, outcome),
           disturbed_hours);
  }
  if (repeat) {
    const auto [date, time] = date_and_time(repeat->time);
    const std::string_view outcome = rule.repeat == DstRepeat::both    ? "both times"
                                     : rule.repeat == DstRepeat::first ? "only the first time"
                                                                       : "only the second time";
    report(subject, "dst-repeat",
           fmt::format("on {} the clock in {} shows {} twice, and this fires {}", date,
                       subject.zone.name(), time, outcome),
           disturbed_hours);
  }
}

}  // namespace cronx
