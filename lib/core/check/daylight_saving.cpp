// Fixed times that the zone's clock will jump over or show twice.

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "core/check/subject.hpp"
#include "core/search/clock_change.hpp"
#include "core/syntax/writer.hpp"

namespace cronx {
namespace {

using std::chrono::local_seconds;

/// Within this many years, a change of the clock falls on every date that it can fall on.
constexpr std::chrono::years look_ahead{12};

auto wall_clock_of(local_seconds time) {
  return std::chrono::hh_mm_ss{time - std::chrono::floor<std::chrono::days>(time)};
}

int hour_of(local_seconds time) { return static_cast<int>(wall_clock_of(time).hours().count()); }

/// Such as `2027-03-14`.
std::string date_text(local_seconds time) {
  const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(time)};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

/// Such as `02:30`.
std::string time_text(local_seconds time) {
  return fmt::format("{:02}:{:02}", hour_of(time), wall_clock_of(time).minutes().count());
}

/// A time of the schedule that the change of the clock at the start of `period` affects.
struct AffectedTime {
  ZonePeriod period;
  local_seconds time;
};

struct ClockChanges {
  /// The hours that any of the changes jumps over or repeats.
  ValueSet disturbed_hours;
  std::optional<AffectedTime> first_gap;
  std::optional<AffectedTime> first_repeat;
};

ClockChanges coming_changes(const Subject& subject) {
  ClockChanges changes;
  for (ZonePeriod period = subject.zone.period_at(subject.now);
       period.end < subject.now + look_ahead;) {
    period = subject.zone.period_at(period.end);
    const DisturbedTimes disturbed{period};
    ValueSet hours;
    for (auto time = disturbed.begin; time < disturbed.end; time += std::chrono::minutes{15})
      hours.insert(hour_of(time));
    changes.disturbed_hours |= hours;

    std::optional<AffectedTime>& first =
        period.jump_at_begin.count() > 0 ? changes.first_gap : changes.first_repeat;
    if (first || (hours & subject.fields().hours).empty()) continue;
    if (const auto time = disturbed.first_of(subject.fields())) first = AffectedTime{period, *time};
  }
  return changes;
}

/// The first hour after `affected` that no change disturbs, or else the last such hour of the day.
int safe_hour_near(int affected, ValueSet disturbed_hours) {
  const ValueSet safe = all_hours - disturbed_hours;
  const ValueSet later = safe & ValueSet::range(affected, 23);
  if (!later.empty()) return later.first();
  return safe.empty() ? affected : safe.last();
}

std::string_view passes_that_fire(DstRepeat repeat) {
  switch (repeat) {
    case DstRepeat::first: return "only the first time";
    case DstRepeat::last: return "only the second time";
    case DstRepeat::both: return "both times";
  }
  std::unreachable();
}

void report_clock_change(const Subject& subject, std::string_view code, const std::string& reason,
                         ValueSet disturbed_hours) {
  const ValueSet hours = subject.fields().hours;
  const ValueSet affected = hours & disturbed_hours;
  const int safe_hour = safe_hour_near(affected.first(), disturbed_hours);

  // A word such as @daily has no hour field to rewrite or to point at.
  const bool is_word = subject.syntax.of(Field::hour).length == 0;
  std::string effect;
  std::string fix;
  if (affected.size() == 1 && !hours.contains(safe_hour)) {
    effect = fmt::format("; the fix moves it to hour {}, which the change leaves alone", safe_hour);
    Fields moved = subject.fields();
    moved.hours = (hours - affected) | ValueSet{safe_hour};
    if (!is_word) {
      fix = subject.with_field(Field::hour, write_list(moved.hours));
    } else if (const auto text = write_fields(moved, true, subject.rules()).text) {
      fix = replaced(subject.expression, subject.syntax.body, *text);
    }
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
  const auto [disturbed_hours, gap, repeat] = coming_changes(subject);
  const DstRule rule = subject.schedule.dst_rule();
  if (gap) {
    const std::string outcome = fires_at_jump(subject.fields(), rule, gap->period)
                                    ? "fires at " + time_text(DisturbedTimes{gap->period}.end)
                                    : "does not fire";
    report_clock_change(
        subject, "dst-gap",
        fmt::format("on {} the clock in {} jumps over {}, so this {} then", date_text(gap->time),
                    subject.zone.name(), time_text(gap->time), outcome),
        disturbed_hours);
  }
  if (repeat) {
    report_clock_change(subject, "dst-repeat",
                        fmt::format("on {} the clock in {} shows {} twice, and this fires {}",
                                    date_text(repeat->time), subject.zone.name(),
                                    time_text(repeat->time), passes_that_fire(rule.repeat)),
                        disturbed_hours);
  }
}

}  // namespace cronx
