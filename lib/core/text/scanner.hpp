#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/text/ascii.hpp"

namespace cronx {

/// A cursor for the hand-written parsers.
class Scanner {
public:
  /// Larger numbers read as this, which is out of range everywhere and safe to do sums with.
  static constexpr std::int64_t huge = 999'999'999'999'999;

  constexpr explicit Scanner(std::string_view text, std::size_t position = 0) : text_(text) {
    move_to(position);
  }

  constexpr std::size_t position() const { return position_; }
  constexpr bool done() const { return position_ == text_.size(); }
  /// NUL at the end.
  constexpr char peek() const { return next_; }

  constexpr void move_to(std::size_t position) {
    position_ = position;
    next_ = done() ? '\0' : text_[position];
  }

  constexpr bool take(char c) {
    if (next_ != c) return false;
    move_to(position_ + 1);
    return true;
  }
  /// `letter` is upper case; the text may be either.
  constexpr bool take_letter(char letter) { return take(letter) || take(to_lower(letter)); }

  template <typename Predicate>
  constexpr std::string_view take_while(Predicate accepts) {
    const std::size_t begin = position_;
    while (!done() && accepts(next_)) move_to(position_ + 1);
    return text_.substr(begin, position_ - begin);
  }

  constexpr std::optional<std::int64_t> take_number() {
    if (!is_digit(peek())) return std::nullopt;
    std::int64_t number = next_ - '0';
    for (move_to(position_ + 1); is_digit(next_); move_to(position_ + 1))
      number = std::min(number * 10 + (next_ - '0'), huge);
    return number;
  }

  constexpr std::optional<int> take_number(int least, int most) {
    const auto number = take_number();
    if (!number || *number < least || *number > most) return std::nullopt;
    return static_cast<int>(*number);
  }

private:
  std::string_view text_;
  std::size_t position_ = 0;
  char next_ = '\0';
};

}  // namespace cronx
