#include "runner/shell_words.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

namespace cronx::runner {
namespace {

/// Follows a shell command's quotes and brackets, one character at a time.
class Nesting {
public:
  [[nodiscard]] std::size_t depth() const { return open_.size(); }
  /// The depth of the word that is being read. Quotes lie within a word, and brackets around it.
  [[nodiscard]] std::size_t word_depth() const { return depth() - (is_in_quotes() ? 1 : 0); }
  /// Whether the next character follows a backslash, and so stands for itself.
  [[nodiscard]] bool is_escaped() const { return escaped_; }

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

/// Removes what follows each `=`, up to the end of its word: `A='b c' run` becomes `A= run`.
std::string without_values(std::string_view script) {
  constexpr std::string_view word_ends = " \t;&|<>";
  std::string kept;
  Nesting nesting;
  std::optional<std::size_t> value_depth;
  for (const char c : script) {
    if (value_depth == nesting.depth() && !nesting.is_escaped() && word_ends.contains(c)) {
      value_depth.reset();
    }
    nesting.take(c);
    if (value_depth > nesting.depth()) value_depth.reset();  // The bracket around it has closed.
    if (value_depth) continue;
    kept += c;
    if (c == '=') value_depth = nesting.word_depth();
  }
  return kept;
}

}  // namespace

std::string leading_program(std::string_view script) {
  constexpr std::array<std::string_view, 10> preliminaries{
      "cd", ".", "source", "export", "set", "umask", "sleep", "test", "[", "command"};
  constexpr std::string_view separators = " \t;&|(){}%<>";
  const std::string text = without_values(script);
  std::string_view rest = text;
  std::string_view first;
  while (true) {
    rest.remove_prefix(std::min(rest.find_first_not_of(separators), rest.size()));
    const std::string_view word = rest.substr(0, rest.find_first_of(separators));
    if (word.empty()) return std::string{first};
    rest.remove_prefix(word.size());
    if (word.contains('=')) continue;
    if (!std::ranges::contains(preliminaries, word)) return std::string{word};
    if (first.empty()) first = word;
    rest.remove_prefix(std::min(rest.find_first_of(";&|"), rest.size()));
  }
}

}  // namespace cronx::runner
