#pragma once

// Patterns in a field's values that English has words for.

#include <optional>

#include <cronx/value_set.hpp>

namespace cronx::english {

inline constexpr ValueSet odd_numbers = ValueSet::range(1, 63, 2);
inline constexpr ValueSet even_numbers = ValueSet::range(0, 62, 2);

/// Consecutive values of a field. A field wraps around, so `last` may be less than `first`.
struct ValueRange {
  int first = 0;
  int last = 0;
  int length = 0;

  bool wraps() const { return last < first; }
};

/// `set` as one range, if it is one and leaves out some of `whole`.
inline std::optional<ValueRange> as_range(ValueSet set, ValueSet whole) {
  const auto has_no_gap = [](ValueSet values) {
    return values == ValueSet::range(values.first(), values.last());
  };
  const ValueSet rest = whole - set;
  if (rest.empty() || set.empty()) return std::nullopt;
  if (has_no_gap(set)) return ValueRange{set.first(), set.last(), set.size()};
  if (has_no_gap(rest)) return ValueRange{rest.last() + 1, rest.first() - 1, set.size()};
  return std::nullopt;
}

/// The gap between evenly spaced values, or 0 if they are not evenly spaced.
inline int step_of(ValueSet set) {
  if (set.size() < 2) return 0;
  const int step = *++set.begin() - set.first();
  return set == ValueSet::range(set.first(), set.last(), step) ? step : 0;
}

/// The same, but only if the gap from the last value around to the first is that long too.
inline int cycle_of(ValueSet set, int field_size) {
  const int step = step_of(set);
  return step * set.size() == field_size ? step : 0;
}

/// The same, but only if the values start at 0, as those of a bare "every 10 minutes" do.
inline int plain_cycle_of(ValueSet set, int field_size) {
  return set.contains(0) ? cycle_of(set, field_size) : 0;
}

}  // namespace cronx::english
