// Text that a scheduler accepts, and reads in a way that its writer is unlikely to expect.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/check/subject.hpp"
#include "core/syntax/translation.hpp"
#include "core/syntax/writer.hpp"

namespace cronx {
namespace {

std::string_view reading_of_reversed(ReversedRange rule) {
  switch (rule) {
    case ReversedRange::swapped: return "swaps the ends of a range that runs backwards";
    case ReversedRange::starts_early: return "starts a range that runs backwards one value early";
    case ReversedRange::resumes_late: return "loses count of a step at the end of the field";
    default: return "gives a range that runs backwards other values, or none, in some releases";
  }
}

/// To follow the scheduler's name.
std::string_view reading_of(const Misreading& misreading, const DialectRules& rules) {
  using enum Misreading::Kind;
  switch (misreading.kind) {
    case reversed_range: return reading_of_reversed(rules.reversed_range);
    case equal_ends: return "reads a range that ends where it begins as the whole field";
    case listed_star: return "reads a * in a list as the field's first value";
    case zero_step: return "reads a step of 0 as 1";
    case occurrence: return "has no #, and fires on that day of every week";
    case day_field: return "ignores this day field, because the other has W, # or L";
    case plain_weekdays: return "ignores plain weekdays in a list that has L or #";
    case extra_fields: return "reads five fields, the minute first, and ignores the rest";
  }
  std::unreachable();
}

/// Five fields, or an interval, that say what a longer expression does in the `cron` dialect.
Remedy without_extra_fields(const Subject& subject) {
  std::optional<Schedule> meant = likely_reading(subject.expression, {});
  if (!meant) return {};
  const int step = 60 / meant->fields().seconds.size();
  if (step < 60 && 60 % step == 0 &&
      meant->fields() == Fields{.seconds = ValueSet::range(0, 59, step)})
    meant = Schedule::every(std::chrono::seconds{step});
  return {"takes the first field for the second",
          translated({&*meant, 1}, subject.schedule.dialect()).value_or("")};
}

void report_misreading(const Subject& subject, const Misreading& misreading) {
  Issue issue{.code = "misread",
              .fields = {misreading.field},
              .span = misreading.span,
              .reason = fmt::format("{}: {} {}", in_quotes(misreading.span.in(subject.expression)),
                                    name_of(subject.schedule.dialect()),
                                    reading_of(misreading, subject.rules()))};
  if (misreading.kind == Misreading::Kind::extra_fields) {
    issue.fields = {Field::minute, Field::hour, Field::day_of_month, Field::month,
                    Field::day_of_week};
    issue.remedy = without_extra_fields(subject);
  } else if (!misreading.meant.empty()) {
    const std::string list = misreading.field == Field::day_of_week
                                 ? write_weekday_names({.every = misreading.meant})
                                 : write_list(misreading.meant);
    issue.remedy = {"lists the values that it seems to name",
                    replaced(subject.expression, misreading.span, list)};
  }
  subject.report(std::move(issue));
}

/// Whether people often choose these days: the working week, with or without Friday or Saturday,
/// the weekend, or every other working day.
bool is_usual_choice(const DaysOfWeek& weekdays) {
  constexpr std::array usual{ValueSet::range(1, 4), ValueSet::range(1, 5), ValueSet::range(1, 6),
                             ValueSet{0, 6},        ValueSet{1, 3, 5},     ValueSet{2, 4}};
  return std::ranges::contains(usual, weekdays.every);
}

/// Five fields look like any crontab's, so nothing reminds their writer that Sunday is 1.
void check_weekday_numbers(const Subject& subject) {
  if (subject.rules().weekday_numbers != WeekdayNumbers::sunday_is_one ||
      !subject.rules().has(Feature::five_fields))
    return;
  const std::string_view written = subject.written(Field::day_of_week);
  const DaysOfWeek& actual = subject.fields().weekdays;
  const std::optional<DaysOfWeek> in_cron = weekdays_in_cron(written);
  const auto is_misread = [](const Misreading& each) { return each.field == Field::day_of_week; };
  if (!in_cron || *in_cron == actual || std::ranges::any_of(subject.syntax.misreadings, is_misread))
    return;
  const bool looks_like_cron = is_usual_choice(*in_cron);
  if (is_usual_choice(actual) && !looks_like_cron) return;
  const std::string meant = write_weekday_names(*in_cron);
  subject.report({"weekday-number",
                  {Field::day_of_week},
                  subject.syntax.of(Field::day_of_week),
                  fmt::format("{} counts Sunday as 1, so {} is {}, where in cron it is {}",
                              name_of(subject.schedule.dialect()), written,
                              write_weekday_names(actual), meant),
                  {"names cron's days", subject.with_field(Field::day_of_week, meant)},
                  looks_like_cron ? Severity::warning : Severity::note});
}

}  // namespace

void check_misreadings(const Subject& subject) {
  for (const Misreading& misreading : subject.syntax.misreadings)
    report_misreading(subject, misreading);
  check_weekday_numbers(subject);
}

}  // namespace cronx
