#pragma once

// A phrase as a row of words, each reduced to one spelling: `mins` is the unit minute, `thru` is
// `to`.

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <cronx/error.hpp>

namespace cronx::english {

enum class Unit { second, minute, hour, day, week, month, quarter, year };

struct Word {
  enum class Kind {
    plain,    ///< `meaning` says which
    number,   ///< 15, fifteen
    ordinal,  ///< 15th, fifteenth
    clock,    ///< 9:30, as the digits 93000
    mark,     ///< :15
    weekday,
    month,
    unit,
    zone,
    end,
  };

  Kind kind = Kind::end;
  std::string_view meaning{};
  int value = 0;
  /// How many digits its first number has. 0 when it is spelled out.
  int digits = 0;
  Span span{};

  bool is(std::string_view plain) const { return kind == Kind::plain && meaning == plain; }
  bool is(Kind other) const { return kind == other; }
  bool is(Unit unit) const { return kind == Kind::unit && value == static_cast<int>(unit); }
  template <class... Choice>
  bool is_any(Choice... choices) const {
    return (is(choices) || ...);
  }
  Unit unit() const { return static_cast<Unit>(value); }
  bool is_year() const { return kind == Kind::number && digits == 4; }
};

/// Reads a phrase from left to right.
class Words {
public:
  /// Throws ParseError for a word that is not in the vocabulary.
  explicit Words(std::string_view phrase);

  /// Past the last word, each is of kind `end`.
  const Word& at(std::size_t position) const;
  const Word& peek(std::size_t ahead = 0) const { return at(position_ + ahead); }
  const Word& take();
  /// Takes the next word if it is one of `choices`.
  template <class... Choice>
  bool skip(Choice... choices) {
    if (!peek().is_any(choices...)) return false;
    ++position_;
    return true;
  }
  /// Takes all of `plain` words in that order, or none.
  bool skip_all(std::initializer_list<std::string_view> plain);

  std::size_t position() const { return position_; }
  /// Goes back, and returns false so that a reader can give up in one line.
  bool back_to(std::size_t position);
  /// From the word at `position` to the last one taken.
  Span since(std::size_t position) const;
  std::string_view text(Span span) const { return span.in(phrase_); }

  /// Throws ParseError. `{}` in `message` becomes the quoted text of `span`. A `replacement` for
  /// that text makes the error's fix.
  [[noreturn]] void refuse(Span span, std::string_view message,
                           std::string_view replacement = {}) const;

  /// For a clause at `span` that contradicts or repeats the one at `earlier`.
  [[noreturn]] void refuse_pair(Span earlier, Span span) const;

private:
  class Splitter;

  std::string_view phrase_;
  std::vector<Word> words_;
  std::size_t position_ = 0;
};

}  // namespace cronx::english
