#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace cronx {

/// Follows a shell command's quotes and brackets, one character at a time.
class ShellNesting {
public:
  [[nodiscard]] std::size_t depth() const { return open_.size(); }
  /// The depth of the word that is being read. Quotes lie within a word, and brackets around it.
  [[nodiscard]] std::size_t word_depth() const { return depth() - (is_in_quotes() ? 1 : 0); }
  /// Whether the next character follows a backslash, and so stands for itself.
  [[nodiscard]] bool is_escaped() const { return escaped_; }

  /// The quote that would end the quoted text which is being read, if there is any.
  [[nodiscard]] std::optional<char> closing_quote() const {
    return is_in_quotes() ? closer_of(open_.back()) : std::nullopt;
  }

  void take(char c) {
    const char before = std::exchange(previous_, escaped_ ? '\0' : c);
    if (std::exchange(escaped_, false)) return;
    const Kind kind = open_.empty() ? Kind::none : open_.back();
    if (c == '\\' && kind != Kind::single_quotes) {
      escaped_ = true;
    } else if (c == closer_of(kind)) {
      open_.pop_back();
    } else if (kind != Kind::single_quotes && kind != Kind::dollar_quotes) {
      if (const Kind opened = opened_by(c, before, kind); opened != Kind::none) {
        open_.push_back(opened);
      }
    }
  }

private:
  enum class Kind { none, single_quotes, dollar_quotes, double_quotes, backticks, round, curly };

  [[nodiscard]] bool is_in_quotes() const {
    return !open_.empty() &&
           std::ranges::contains(
               std::array{Kind::single_quotes, Kind::dollar_quotes, Kind::double_quotes},
               open_.back());
  }

  static std::optional<char> closer_of(Kind kind) {
    switch (kind) {
      case Kind::single_quotes:
      case Kind::dollar_quotes: return '\'';
      case Kind::double_quotes: return '"';
      case Kind::backticks: return '`';
      case Kind::round: return ')';
      case Kind::curly: return '}';
      case Kind::none: break;
    }
    return std::nullopt;
  }

  static Kind opened_by(char c, char before, Kind within) {
    const bool is_quoted = within == Kind::double_quotes;
    if (c == '"') return Kind::double_quotes;
    if (c == '`') return Kind::backticks;
    if (c == '\'' && !is_quoted) return before == '$' ? Kind::dollar_quotes : Kind::single_quotes;
    if (c == '(' && (before == '$' || !is_quoted)) return Kind::round;
    if (c == '{' && before == '$') return Kind::curly;
    return Kind::none;
  }

  std::vector<Kind> open_;
  char previous_ = '\0';
  bool escaped_ = false;
};

}  // namespace cronx
