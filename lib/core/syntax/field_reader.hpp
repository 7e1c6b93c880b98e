#pragma once

// Reads one field of an expression, such as `1-5,10/2` or `MON#2`.

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "core/syntax/syntax.hpp"

namespace cronx {

/// What the readers of one expression's fields share.
struct FieldContext {
  std::string_view text;
  const DialectRules* rules;
  const ParseOptions& options;
  Fields& fields;
  /// Null unless the caller wants to know where the parts stand.
  Syntax* syntax;
  Fault fault{};
};

/// How a field was spelled, where that changes what the expression means.
struct FieldSpelling {
  bool begins_with_star = false;
  bool holds_star = false;
  bool holds_star_step_1 = false;
  /// With a step or without. It is set only in a dialect with quirks, and not for a lone star.
  bool has_starred_member = false;
  /// Reliable only in a dialect whose day rule asks for it, because counting slows a parse.
  bool holds_every_value = false;
  bool is_question = false;
  bool holds_number = false;
  bool begins_with_plus = false;
};

/// These two add to `context.syntax`, if there is one.
void note_misreading(FieldContext& context, const Misreading& misreading);
void note_pick(FieldContext& context, Span span);

/// Reads the field at `position` into `context.fields`, and moves `position` to the field's end. If
/// it returns false, it has set `context.fault`.
[[nodiscard]] bool read_field(FieldContext& context, Field field, std::size_t& position,
                              FieldSpelling& spelling);

/// The names that a field takes for its values, in the order of the values.
[[nodiscard]] std::span<const std::string_view> value_names(Field field);

/// Which of value_names() `letters` is, whole or as its first three letters.
[[nodiscard]] std::optional<int> index_of_name(std::string_view letters, Field field);

/// The first of value_names() that begins with `letters`.
[[nodiscard]] std::optional<int> index_of_prefix(std::string_view letters, Field field);

/// The set that holds a field's values, other than those with `L`, `W` or `#`. The year has none.
constexpr ValueSet* plain_values(Fields& fields, Field field) {
  switch (field) {
    case Field::second: return &fields.seconds;
    case Field::minute: return &fields.minutes;
    case Field::hour: return &fields.hours;
    case Field::day_of_month: return &fields.days.numbered;
    case Field::month: return &fields.months;
    case Field::day_of_week: return &fields.weekdays.every;
    case Field::year: break;
  }
  return nullptr;
}

/// Turns a dialect's number for a weekday into one that has Sunday as 0.
constexpr int weekday_from_sunday(int number, const Bounds& bounds) {
  return (number - bounds.least) % 7;
}

}  // namespace cronx
