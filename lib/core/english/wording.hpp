#pragma once

// The parts that sentences are built from. Each appends to one string.

#include <array>
#include <charconv>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <cronx/english.hpp>

#include "core/text/text.hpp"

namespace cronx::english {

inline constexpr int minute_seconds = 60;
inline constexpr int hour_seconds = 3600;
inline constexpr int day_seconds = 86400;

inline constexpr ValueSet odd_numbers = ValueSet::range(1, 63, 2);
inline constexpr ValueSet even_numbers = ValueSet::range(0, 62, 2);

/// The members of a set in rising order, going round from `start`.
class Values {
public:
  explicit Values(ValueSet set, int start = 0) {
    const ValueSet later = set & ValueSet::range(start, 63);
    for (const int value : later) values_[size_++] = value;
    for (const int value : set - later) values_[size_++] = value;
  }
  std::span<const int> all() const { return {values_.data(), size_}; }

private:
  std::array<int, 64> values_;
  std::size_t size_ = 0;
};

/// Consecutive values of a field that goes round, so `last` may be less than `first`.
struct Run {
  int first = 0;
  int last = 0;
  /// 0 when the values are not one run.
  int length = 0;
};

/// `set` as one run that leaves out some of `whole`.
inline Run as_run(ValueSet set, ValueSet whole) {
  const auto is_solid = [](ValueSet s) {
    return !s.empty() && s == ValueSet::range(s.first(), s.last());
  };
  const ValueSet rest = whole - set;
  if (rest.empty() || set.empty()) return {};
  if (is_solid(set)) return {set.first(), set.last(), set.size()};
  if (is_solid(rest)) return {rest.last() + 1, rest.first() - 1, set.size()};
  return {};
}

/// The gap between evenly spaced values, or 0.
inline int step_of(ValueSet set) {
  if (set.size() < 2) return 0;
  const int step = *++set.begin() - set.first();
  return set == ValueSet::range(set.first(), set.last(), step) ? step : 0;
}

/// The same, but only if the gap from the last value round to the first is that long too.
inline int cycle_of(ValueSet set, int field_size) {
  const int step = step_of(set);
  return step * set.size() == field_size ? step : 0;
}

/// The step that a bare "every 10 minutes" stands for, which starts at 0.
inline int plain_cycle_of(ValueSet set, int field_size) {
  return set.contains(0) ? cycle_of(set, field_size) : 0;
}

inline void append_number(std::string& out, long long number) {
  std::array<char, 20> digits;
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

/// Such as `22nd`.
inline void append_ordinal(std::string& out, int number) {
  constexpr std::array<std::string_view, 4> endings{"th", "st", "nd", "rd"};
  append_number(out, number);
  out += endings[number % 10 > 3 || number / 10 == 1 ? 0 : number % 10];
}

struct ListStyle {
  std::string_view conjunction = " and ";
  /// Whether to write `1 through 5` and `0, 7, 14, ..., 56`.
  bool shortened = true;
};

/// How many values, from the first, are evenly spaced.
inline std::size_t even_stretch(std::span<const int> values) {
  if (values.size() < 3) return values.size();
  std::size_t length = 2;
  while (length < values.size() && values[length] - values[length - 1] == values[1] - values[0])
    ++length;
  return length;
}

/// Such as `1, 5 through 9 and 12`. `write` appends one value.
template <class Write>
void append_list(std::string& out, std::span<const int> values, Write write, ListStyle style = {}) {
  for (bool first = true; !values.empty(); first = false) {
    const std::size_t stretch = style.shortened ? even_stretch(values) : 1;
    const bool is_range = stretch >= 3 && values[1] == values[0] + 1;
    const bool is_series = !is_range && stretch >= 7;
    const std::size_t taken = is_range || is_series ? stretch : 1;
    if (!first) out += taken == values.size() && !is_series ? style.conjunction : ", ";
    write(values[0]);
    for (std::size_t i = 1; is_series && i < 3; ++i) {
      out += ", ";
      write(values[i]);
    }
    if (taken > 1) {
      out += is_range ? " through " : ", ..., ";
      write(values[taken - 1]);
    }
    values = values.subspan(taken);
  }
}

/// What the rest of a sentence must know about the words for the times of day.
enum class TimeWording {
  points,  ///< At 06:00
  window,  ///< Every hour from 09:00 through 17:00
  cycle,   ///< Every 10 minutes
};

/// Starts a sentence. `daily` says that every day is alike, so that a window may run past midnight.
TimeWording append_times(std::string& out, const Fields& fields, bool daily,
                         const ExplainOptions& options);

/// For the second, minute and hour fields.
void append_time_field(std::string& out, const Fields& fields, Field field,
                       const ExplainOptions& options);

/// All that follows the times of day.
void append_days(std::string& out, const Fields& fields, TimeWording times);

/// For fields that name no day at all.
void append_why_never(std::string& out, const Fields& fields);

/// For the day, month and year fields.
void append_day_field(std::string& out, const Fields& fields, Field field);

/// Starts the sentence for `@every`.
void append_interval(std::string& out, std::chrono::seconds interval);

}  // namespace cronx::english
