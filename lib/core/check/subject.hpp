#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <cronx/check.hpp>

#include "core/syntax/syntax.hpp"
#include "core/text/words.hpp"

namespace cronx {

struct Remedy {
  /// What the fix does, to follow "the fix". It may be empty.
  std::string effect{};
  /// A whole expression, or empty.
  std::string fix{};
};

/// A finding about an expression, whose remedy has not been tried yet.
struct Issue {
  std::string_view code;
  /// The fields that are at fault. A fix must keep the meaning of the others.
  std::vector<Field> fields{};
  /// Within the expression.
  Span span{};
  std::string reason{};
  Remedy remedy{};
  Severity severity = Severity::warning;
};

/// A valid expression that is being checked, and the issues so far.
struct Subject {
  std::string_view expression;
  const Schedule& schedule;
  const Syntax& syntax;
  Zone zone;
  std::chrono::sys_seconds now;
  std::vector<Issue>& issues;

  const Fields& fields() const { return schedule.fields(); }
  const DialectRules& rules() const { return rules_of(schedule.dialect()); }
  std::string_view written(Field field) const { return syntax.of(field).in(expression); }
  /// From the day-of-month field through the day-of-week field.
  Span day_fields() const {
    return between(syntax.of(Field::day_of_month).offset, syntax.of(Field::day_of_week).end());
  }
  /// Whether the scheduler picks the field's values, so that those in `fields()` are an example.
  bool is_picked(Field field) const {
    const Span span = syntax.of(field).length > 0 ? syntax.of(field) : syntax.body;
    return std::ranges::any_of(syntax.picks, [span](Span pick) {
      return pick.offset >= span.offset && pick.end() <= span.end();
    });
  }
  /// The expression with one field rewritten. `text` is spelled as in cron.
  std::string with_field(Field field, std::string_view text) const {
    std::string spelled;
    for (const char c : text)
      spelled += c == '-' && rules().has(Feature::calendar_event) ? ".." : std::string{c};
    return replaced(expression, syntax.of(field), spelled);
  }

  void report(Issue issue) const { issues.push_back(std::move(issue)); }
  /// A warning about one whole field.
  void warn(std::string_view code, Field field, std::string reason, Remedy remedy) const {
    report({code, {field}, syntax.of(field), std::move(reason), std::move(remedy)});
  }
};

// Each check adds its issues to the subject, whose schedule must have fields.

/// Returns whether the schedule never fires, which makes the other checks pointless.
bool check_never_fires(const Subject& subject);
void check_days(const Subject& subject);
void check_misreadings(const Subject& subject);
void check_steps(const Subject& subject);
void check_daylight_saving(const Subject& subject);

}  // namespace cronx
