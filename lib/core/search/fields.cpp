#include <cronx/fields.hpp>

#include "core/search/month.hpp"

namespace cronx {
namespace {

/// The Monday to Friday nearest to `day` that is in the same month.
int nearest_weekday(int day, MonthShape shape) {
  constexpr int sunday = 0;
  constexpr int saturday = 6;
  const int weekday = (shape.first_weekday + day - 1) % 7;
  if (weekday == saturday) return day == 1 ? 3 : day - 1;
  if (weekday == sunday) return day == shape.length ? day - 2 : day + 1;
  return day;
}

ValueSet days_named(const DaysOfMonth& field, MonthShape shape) {
  ValueSet days = field.numbered;
  if (field.is_plain()) return days;
  const ValueSet offsets = ValueSet::range(0, shape.length - 1);
  for (const int offset : (field.from_end & offsets)) days.insert(shape.length - offset);
  for (const int offset : (field.nearest_weekday_from_end & offsets)) {
    days.insert(nearest_weekday(shape.length - offset, shape));
  }
  for (const int day : (field.nearest_weekday & ValueSet::range(1, shape.length))) {
    const int nearest = nearest_weekday(day, shape);
    const bool is_final_sunday = nearest == day - 2;
    if (!field.skips_final_sunday || !is_final_sunday) days.insert(nearest);
  }
  return days;
}

/// The days from 1 to 35 that fall on `weekdays`. The multiplication repeats the week six times,
/// and the shifts line it up with the 1st.
ValueSet days_on(ValueSet weekdays, MonthShape shape) {
  constexpr std::uint64_t one_bit_a_week = 0b0000001'0000001'0000001'0000001'0000001'0000001;
  return ValueSet::from_bits(weekdays.bits() * one_bit_a_week >> shape.first_weekday << 1);
}

ValueSet days_named(const DaysOfWeek& field, MonthShape shape) {
  ValueSet days = days_on(field.every, shape);
  if (field.is_plain()) return days;
  for (int week = 0; week < 5; ++week) {
    days |= days_on(field.nth[week], shape) & ValueSet::range(7 * week + 1, 7 * week + 7);
  }
  return days | (days_on(field.last, shape) & ValueSet::range(shape.length - 6, shape.length));
}

}  // namespace

std::string_view name_of(Field field) {
  switch (field) {
    case Field::second: return "second";
    case Field::minute: return "minute";
    case Field::hour: return "hour";
    case Field::day_of_month: return "day of month";
    case Field::month: return "month";
    case Field::day_of_week: return "day of week";
    case Field::year: return "year";
  }
  return {};
}

std::vector<int> Years::listed() const {
  std::vector<int> years;
  for (int year = min; year <= max && !is_every_year(); ++year) {
    if (contains(year)) years.push_back(year);
  }
  return years;
}

ValueSet Fields::days_in(MonthShape shape) const {
  const ValueSet by_date = days_named(days, shape);
  const ValueSet by_weekday = days_named(weekdays, shape);
  return (day_rule == DayRule::both ? by_date & by_weekday : by_date | by_weekday) &
         ValueSet::range(1, shape.length);
}

bool Fields::can_fire() const {
  const auto has_days = [this](MonthShape shape) { return !days_in(shape).empty(); };
  for (const int month : months) {
    if (!any_shape_of(month, has_days)) continue;
    if (years.is_every_year()) return true;
    for (int year = Years::min; year <= Years::max; ++year) {
      if (years.contains(year) && has_days(shape_of(year, month))) return true;
    }
  }
  return false;
}

Fields Fields::simplified() const {
  Fields result = *this;
  DaysOfWeek& week = result.weekdays;
  // A weekday that is named in every week of the month is the same as the plain weekday.
  week.every |= week.nth[0] & week.nth[1] & week.nth[2] & week.nth[3] & (week.nth[4] | week.last);
  for (ValueSet& nth : week.nth) nth = nth - week.every;
  week.last = week.last - week.every;
  if (days.is_every_day()) result.days = {.numbered = all_days};

  if (day_rule == DayRule::either && (days.is_every_day() || week.is_every_day())) {
    result.days = {.numbered = all_days};
    result.weekdays = {.every = all_weekdays};
    result.day_rule = DayRule::both;
  }
  return result;
}

}  // namespace cronx
