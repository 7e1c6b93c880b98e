// Reduces a schedule to what is worth saying, and joins the words for its times and its days.

#include <algorithm>

#include <cronx/english.hpp>

#include "core/english/days.hpp"
#include "core/english/wording.hpp"
#include "core/search/month.hpp"

namespace cronx {
namespace english {
namespace {

/// `1-7` with `+MON` is the first Monday.
void prefer_nth_weekdays(Fields& fields) {
  if (fields.day_rule != DayRule::both || fields.days.is_every_day() || !fields.days.is_plain() ||
      fields.weekdays.every.size() != 1 || !fields.weekdays.is_plain())
    return;
  DaysOfWeek weekdays;
  for (int week = 0; week < 5; ++week) {
    const ValueSet days = ValueSet::range(week * 7 + 1, week * 7 + 7) & all_days;
    if (fields.days.numbered.contains(days)) {
      weekdays.nth[week] = fields.weekdays.every;
    } else if (!(fields.days.numbered & days).empty()) {
      return;
    }
  }
  fields.days = {.numbered = all_days};
  fields.weekdays = weekdays;
}

/// The same times, without the days that none of its months has or the months that have none of its
/// days.
Fields essential(const Fields& written) {
  Fields fields = written.simplified();
  if (fields.days.is_every_day()) return fields;
  const int longest = longest_of(fields.months);
  fields.days = within(fields.days, longest);
  const bool either = fields.day_rule == DayRule::either;
  const bool whole_months = fields.days.numbered == ValueSet::range(1, longest);
  if (whole_months || is_empty(fields.days)) {
    if (whole_months && either) fields.weekdays = {.every = all_weekdays};
    fields.days = {.numbered = all_days};
    fields.day_rule = DayRule::both;
  } else if (!either) {
    for (const int month : (fields.months & ValueSet{2, 4, 6, 9, 11}))
      if (is_empty(within(fields.days, longest_length(month))) && written.months != all_months)
        fields.months = fields.months - ValueSet{month};
  }
  prefer_nth_weekdays(fields);
  return fields;
}

/// Spring's W has no day at all when it meets a Sunday that ends the month.
void append_final_sunday(std::string& out, const Fields& fields) {
  const auto ends_a_month = [&](int month) {
    return !(fields.days.nearest_weekday & ValueSet{shortest_length(month), longest_length(month)})
                .empty();
  };
  if (std::any_of(fields.months.begin(), fields.months.end(), ends_a_month)) {
    out += ", skipping a month that ends on that date with a Sunday";
  }
}

void append_zone(std::string& out, const Zone& zone) {
  const std::string name = zone.name();
  out += name.starts_with('+') || name.starts_with('-') ? " (UTC" : " (";
  out += name;
  out += ')';
}

}  // namespace
}  // namespace english

std::string explain(const Schedule& schedule, const ExplainOptions& options) {
  if (schedule.kind() == Schedule::Kind::reboot) return "Once, at startup";
  std::string out;
  out.reserve(96);
  if (schedule.kind() == Schedule::Kind::interval) {
    english::append_interval(out, schedule.interval());
  } else if (!schedule.fields().can_fire()) {
    out += "Never: ";
    const Fields fields = schedule.fields().simplified();
    english::append_why_never(out, fields);
    return out;
  } else {
    const Fields fields = english::essential(schedule.fields());
    const english::TimeWording times =
        english::append_times(out, fields, english::is_daily(fields), options);
    english::append_days(out, fields, times);
    if (schedule.fields().days.skips_final_sunday) english::append_final_sunday(out, fields);
  }
  if (schedule.own_zone()) english::append_zone(out, *schedule.own_zone());
  return out;
}

std::string explain_field(const Fields& fields, Field field, const ExplainOptions& options) {
  std::string out;
  if (field == Field::second || field == Field::minute || field == Field::hour) {
    english::append_time_field(out, fields, field, options);
  } else {
    english::append_day_field(out, fields, field);
  }
  return out;
}

}  // namespace cronx
