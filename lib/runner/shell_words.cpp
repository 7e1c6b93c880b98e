#include "runner/shell_words.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "core/text/shell_nesting.hpp"

namespace cronx::runner {
namespace {

/// Removes what follows each `=`, up to the end of its word: `A='b c' run` becomes `A= run`.
std::string without_values(std::string_view script) {
  constexpr std::string_view word_ends = " \t;&|<>";
  std::string kept;
  ShellNesting nesting;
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
