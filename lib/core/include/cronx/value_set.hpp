#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace cronx {

/// A set of the numbers 0 to 63, in one machine word. It iterates in rising order.
///
///     const auto quarters = cronx::ValueSet::range(0, 59, 15);  // {0, 15, 30, 45}
///     quarters.contains(30);                                    // true
///     for (const int minute : quarters - cronx::ValueSet{0}) show(minute);
class ValueSet {
public:
  class Iterator {
  public:
    using value_type = int;
    using difference_type = std::ptrdiff_t;

    constexpr explicit Iterator(std::uint64_t rest) : rest_(rest) {}
    constexpr Iterator() = default;
    [[nodiscard]] constexpr int operator*() const { return std::countr_zero(rest_); }
    constexpr Iterator& operator++() {
      rest_ &= rest_ - 1;
      return *this;
    }
    constexpr Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator&) const = default;

  private:
    std::uint64_t rest_ = 0;
  };

  constexpr ValueSet() = default;
  constexpr ValueSet(std::initializer_list<int> values) {
    for (const int value : values) insert(value);
  }

  [[nodiscard]] static constexpr ValueSet from_bits(std::uint64_t bits) {
    ValueSet set;
    set.bits_ = bits;
    return set;
  }

  /// `first`, `first + step` and so on, as far as `last`. Empty when `first` is past `last`.
  [[nodiscard]] static constexpr ValueSet range(int first, int last, int step = 1) {
    return from_bits((multiples_of[step < 64 ? step : 0] << first) & (all_bits >> (63 - last)));
  }

  [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
  [[nodiscard]] constexpr int size() const { return std::popcount(bits_); }
  [[nodiscard]] constexpr bool contains(int value) const { return (bits_ >> value & 1) != 0; }
  [[nodiscard]] constexpr bool contains(ValueSet other) const { return (other - *this).empty(); }
  /// The least and the greatest value of a set that is not empty.
  [[nodiscard]] constexpr int first() const { return std::countr_zero(bits_); }
  [[nodiscard]] constexpr int last() const { return 63 - std::countl_zero(bits_); }

  constexpr void insert(int value) { bits_ |= std::uint64_t{1} << value; }
  constexpr ValueSet& operator|=(ValueSet other) { return *this = *this | other; }

  [[nodiscard]] constexpr Iterator begin() const { return Iterator{bits_}; }
  [[nodiscard]] constexpr Iterator end() const { return Iterator{}; }

  [[nodiscard]] friend constexpr ValueSet operator|(ValueSet a, ValueSet b) {
    return from_bits(a.bits_ | b.bits_);
  }
  [[nodiscard]] friend constexpr ValueSet operator&(ValueSet a, ValueSet b) {
    return from_bits(a.bits_ & b.bits_);
  }
  [[nodiscard]] friend constexpr ValueSet operator-(ValueSet a, ValueSet b) {
    return from_bits(a.bits_ & ~b.bits_);
  }
  bool operator==(const ValueSet&) const = default;

private:
  static constexpr std::uint64_t all_bits = ~std::uint64_t{0};
  /// Entry `n` has a bit for each multiple of `n`. Entry 0 also serves steps of 64 and more.
  static constexpr std::array<std::uint64_t, 64> multiples_of = [] {
    std::array<std::uint64_t, 64> table{1};
    for (int step = 1; step < 64; ++step) {
      for (int value = 0; value < 64; value += step) table[step] |= std::uint64_t{1} << value;
    }
    return table;
  }();

  std::uint64_t bits_ = 0;
};

}  // namespace cronx
