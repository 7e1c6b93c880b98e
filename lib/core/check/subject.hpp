#pragma once

#include <string>
#include <vector>

#include <cronx/check.hpp>

#include "core/crontab/lines.hpp"
#include "core/syntax/syntax.hpp"
#include "core/text/words.hpp"

namespace cronx {

/// A valid expression that is being checked, and the findings so far.
struct Subject {
  const Line& line;
  /// A view into the line.
  std::string_view expression;
  const Schedule& schedule;
  const Syntax& syntax;
  Zone zone;
  std::chrono::sys_seconds now;
  std::vector<Finding>& findings;

  const Fields& fields() const { return schedule.fields(); }
  const DialectRules& rules() const { return rules_of(schedule.dialect()); }
  std::string_view written(Field field) const { return syntax.of(field).in(expression); }
  /// From the day-of-month field through the day-of-week field.
  Span day_fields() const {
    return between(syntax.of(Field::day_of_month).offset, syntax.of(Field::day_of_week).end());
  }
  /// The expression with one field rewritten.
  std::string with_field(Field field, std::string_view text) const {
    return replaced(expression, syntax.of(field), text);
  }

  /// Adds a finding. `span` lies within the expression, and `fix` is a whole expression or empty.
  void report(std::string_view code, Span span, std::string message, const std::string& fix,
              Severity severity = Severity::warning) const {
    const Span place = span_of(expression, line.text);
    findings.push_back({severity,
                        code,
                        std::move(message),
                        line.number,
                        std::string{line.text},
                        {place.offset + span.offset, span.length},
                        fix.empty() ? "" : replaced(line.text, place, fix)});
  }
};

// Each check adds its findings to the subject, whose schedule must have fields.

/// Returns whether the schedule never fires, which makes the other checks pointless.
bool check_never_fires(const Subject& subject);
void check_days(const Subject& subject);
void check_steps(const Subject& subject);
void check_daylight_saving(const Subject& subject);

}  // namespace cronx
