#pragma once

#include <string>
#include <vector>

#include <cronx/check.hpp>

#include "core/crontab/lines.hpp"
#include "core/syntax/syntax.hpp"
#include "core/text/words.hpp"

namespace cronx {

/// A valid expression under review, and the findings so far.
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
  /// The expression with one field rewritten.
  std::string with(Field field, std::string_view text) const {
    return replaced(expression, syntax.of(field), text);
  }

  /// `span` and `fix` are in terms of the expression.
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

/// Each adds its findings. They are for schedules with fields.
bool check_never_fires(const Subject& subject);
void check_days(const Subject& subject);
void check_steps(const Subject& subject);
void check_daylight_saving(const Subject& subject);

}  // namespace cronx
