#pragma once

// From sets of values back to text.

#include <optional>
#include <string>
#include <vector>

#include "core/syntax/dialect_rules.hpp"

namespace cronx {

/// One expression, or else what the dialect would need.
struct Written {
  std::optional<std::string> text{};
  /// To follow "has no".
  std::string_view lacking{};
};

/// `fields` must be simplified. Spells it as fixed-time or not, where the values leave a choice.
Written write_fields(const Fields& fields, bool fixed_time, const DialectRules& rules);

/// Whether times are at least `gap` apart, for a gap of under an hour.
bool keeps_gap(const Fields& fields, std::chrono::minutes gap);

/// Such as `1-5,9`.
std::string write_list(ValueSet values);
/// Such as `1,15,L`.
std::string write_dates(const DaysOfMonth& days);
/// The same in a dialect's own spelling.
std::string write_dates(const DaysOfMonth& days, const DialectRules& rules);
/// Such as `MON-FRI` or `TUE#2`, which every dialect that has names reads alike.
std::string write_weekday_names(const DaysOfWeek& weekdays);

/// Values that rise by one step.
struct Progression {
  int first;
  int last;
  int step;
};

/// Covers rising values with one progression of four or more, or else with runs of three and single
/// values.
std::vector<Progression> progressions(const std::vector<int>& values);

}  // namespace cronx
