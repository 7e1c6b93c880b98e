#pragma once

// What reading an expression finds besides its schedule.

#include <array>
#include <vector>

#include <cronx/error.hpp>
#include <cronx/fields.hpp>

#include "core/syntax/dialect_rules.hpp"

namespace cronx {

/// Why reading stopped. It holds no words, so that trying a reading costs little; see diagnose().
struct Fault {
  enum class Kind {
    too_long,
    empty,
    field_count,
    bad_zone,
    unknown_word,
    bad_interval,
    unclosed_wrapper,
    trailing_text,
    missing_value,
    unexpected_text,
    out_of_range,
    unknown_name,
    bad_step,
    bad_offset,
    bad_occurrence,
    only_day_zero,
    unsupported,
    needs_one_question,
    ambiguous_weekday,
    both_day_fields,
    needless_day_field,
    seven_with_seconds,
    bad_seconds_interval,
    // Only in calendar events
    reversed_range,
    idle_repetition,
    too_far_from_end,
    fraction,
    zone_abbreviation,
  };

  Kind kind = Kind::empty;
  Span span{};
  Field field = Field::minute;
  /// For `unsupported`.
  Feature feature = Feature::five_fields;
  /// The dialect that was being read, which `cron(...)` changes.
  Dialect dialect = Dialect::cron;
};

/// A member with a step, such as `*/7` or `10-40/5`.
struct WrittenStep {
  Field field;
  Span span;
  int step;
  /// Whether the range has no written end, as in `*/7` and `5/7`.
  bool open;
};

/// A part that the dialect accepts, but does not give the meaning that it seems to have.
struct Misreading {
  enum class Kind {
    reversed_range,
    equal_ends,
    listed_star,
    zero_step,
    occurrence,
    day_field,
    plain_weekdays,
    extra_fields
  };

  Kind kind;
  Field field;
  Span span;
  /// The values that a member seems to name. It may be empty.
  ValueSet meant{};
};

/// Where the parts of a valid expression stand.
struct Syntax {
  /// By Field. Empty where the field is not written.
  std::array<Span, 7> fields{};
  /// All but the zone.
  Span body{};
  std::vector<WrittenStep> steps{};
  std::vector<Misreading> misreadings{};
  /// Each `H`, `~`, word or interval for which the scheduler picks values that cronx cannot know.
  std::vector<Span> picks{};

  Span of(Field field) const { return fields[static_cast<std::size_t>(field)]; }
};

}  // namespace cronx
