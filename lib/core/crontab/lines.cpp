#include "core/crontab/lines.hpp"

#include "core/syntax/dialect_rules.hpp"

namespace cronx {

std::optional<std::string> with_lines_joined(std::string_view text, Dialect dialect) {
  if (!rules_of(dialect).has(Feature::continued_lines) || !text.contains("\\\n"))
    return std::nullopt;
  std::string joined;
  joined.reserve(text.size());
  std::size_t lines_joined = 0;
  for (const char c : text) {
    if (c != '\n') {
      joined += c;
    } else if (joined.ends_with('\\')) {
      joined.pop_back();
      ++lines_joined;
    } else {
      joined.append(std::exchange(lines_joined, 0) + 1, '\n');
    }
  }
  return joined;
}

}  // namespace cronx
