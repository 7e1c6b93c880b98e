// Fixed times that the zone's clock will jump over or show twice.

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "core/check/subject.hpp"
#include "core/crontab/daemon.hpp"
#include "core/search/clock_change.hpp"
#include "core/syntax/writer.hpp"

namespace cronx {
namespace {

using std::chrono::local_seconds;

/// Such as `2027-03-14`.
std::string date_text(local_seconds time) {
  const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(time)};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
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

std::string outcome_at_gap(const Subject& subject, const ZonePeriod& period) {
  if (!fires_at_jump(subject.fields(), subject.schedule.dst_rule(), period))
    return "does not fire then";
  const DisturbedTimes gap{period};
  const WallClockSearch<Direction::forward> search{subject.fields()};
  const local_seconds second = search.nearest(search.nearest(gap.begin) + std::chrono::seconds{1});
  const Daemon* const daemon = daemon_of(subject.schedule.dialect());
  std::string outcome = fmt::format("fires at {} then", clock_text(gap.end));
  if (daemon == nullptr || second > gap.end) return outcome;
  return fmt::format("{}, and {} starts it once for each of its times up to that", outcome,
                     daemon->name);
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
    effect = fmt::format("moves it to hour {}, which the change leaves alone", safe_hour);
    Fields moved = subject.fields();
    moved.hours = (hours - affected) | ValueSet{safe_hour};
    if (!is_word) {
      fix = subject.with_field(Field::hour, write_list(moved.hours));
    } else if (const auto text = write_fields(moved, true, subject.rules()).text) {
      fix = replaced(subject.expression, subject.syntax.body, *text);
    }
  } else if (subject.rules().has(Feature::zone_prefix)) {
    effect = "reads the times in UTC, which never changes";
    fix = fmt::format("CRON_TZ=UTC {}", subject.syntax.body.in(subject.expression));
  }
  subject.report({.code = code,
                  .fields = {Field::hour},
                  .span = is_word ? subject.syntax.body : subject.syntax.of(Field::hour),
                  .reason = reason,
                  .remedy = {effect, fix}});
}

}  // namespace

void check_daylight_saving(const Subject& subject) {
  if (!subject.schedule.is_fixed_time() || subject.is_picked(Field::hour)) return;
  const auto [disturbed_hours, gap, repeat] =
      coming_changes(subject.fields(), subject.zone, subject.now);
  const DstRule rule = subject.schedule.dst_rule();
  if (gap) {
    const std::string outcome = outcome_at_gap(subject, gap->period);
    report_clock_change(
        subject, "dst-gap",
        fmt::format("on {} the clock in {} jumps over {}, so this {}", date_text(gap->time),
                    subject.zone.name(), clock_text(gap->time), outcome),
        disturbed_hours);
  }
  if (repeat) {
    report_clock_change(subject, "dst-repeat",
                        fmt::format("on {} the clock in {} shows {} twice, and this fires {}",
                                    date_text(repeat->time), subject.zone.name(),
                                    clock_text(repeat->time), passes_that_fire(rule.repeat)),
                        disturbed_hours);
  }
}

}  // namespace cronx
