#pragma once

// Numbers and lists as English writes them. Each function appends to `out`.

#include <array>
#include <charconv>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <cronx/value_set.hpp>

namespace cronx::english {

inline void append_number(std::string& out, int number) {
  std::array<char, 11> digits;
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

constexpr std::string_view ordinal_ending(int number) {
  if (number / 10 == 1) return "th";
  switch (number % 10) {
    case 1: return "st";
    case 2: return "nd";
    case 3: return "rd";
    default: return "th";
  }
}

/// Such as `22nd`.
inline void append_ordinal(std::string& out, int number) {
  append_number(out, number);
  out += ordinal_ending(number);
}

/// Writes the commas and the conjunction of a list of `items`. Call next() before each item.
class ListSeparator {
public:
  ListSeparator(std::string& out, int items, std::string_view conjunction = " and ")
      : out_(out), items_left_(items), conjunction_(conjunction) {}

  void next() {
    if (started_) out_ += items_left_ == 1 ? conjunction_ : ", ";
    started_ = true;
    --items_left_;
  }

private:
  std::string& out_;
  int items_left_;
  std::string_view conjunction_;
  bool started_ = false;
};

/// The members of a set in rising order, from `start` and wrapping around.
class OrderedValues {
public:
  explicit OrderedValues(ValueSet set, int start = 0) {
    const ValueSet later = set & ValueSet::range(start, 63);
    for (const int value : later) values_[size_++] = value;
    for (const int value : set - later) values_[size_++] = value;
  }

  const int* begin() const { return values_.data(); }
  const int* end() const { return values_.data() + size_; }

private:
  std::array<int, 64> values_;
  std::size_t size_ = 0;
};

/// How many values, from the first, are evenly spaced.
inline std::size_t evenly_spaced_count(std::span<const int> values) {
  if (values.size() < 3) return values.size();
  std::size_t count = 2;
  while (count < values.size() && values[count] - values[count - 1] == values[1] - values[0])
    ++count;
  return count;
}

/// Such as `1, 5 through 9 and 12` or `0, 7, 14, ..., 56`. `write` appends one value.
template <class Write>
void append_shortened_list(std::string& out, std::span<const int> values, Write write,
                           std::string_view conjunction = " and ") {
  for (bool first = true; !values.empty(); first = false) {
    const std::size_t even = evenly_spaced_count(values);
    const bool is_range = even >= 3 && values[1] == values[0] + 1;
    const bool is_series = !is_range && even >= 7;
    const std::size_t taken = is_range || is_series ? even : 1;
    if (!first) out += taken == values.size() && !is_series ? conjunction : ", ";
    write(values[0]);
    if (is_series) {
      for (const int value : values.subspan(1, 2)) {
        out += ", ";
        write(value);
      }
    }
    if (taken > 1) {
      out += is_range ? " through " : ", ..., ";
      write(values[taken - 1]);
    }
    values = values.subspan(taken);
  }
}

}  // namespace cronx::english
