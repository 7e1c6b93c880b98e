#include "runner/env_file.hpp"

#include <fmt/format.h>

#include <optional>

#include "core/crontab/lines.hpp"
#include "core/text/text.hpp"
#include "core/text/words.hpp"
#include "system/regular_file.hpp"

namespace cronx::runner {
namespace {

constexpr std::size_t largest_env_file = std::size_t{1} << 20;

using ValueOrError = std::expected<std::string, std::string_view>;

bool is_comment_or_blank(std::string_view text) {
  text = trim(text);
  return text.empty() || text.starts_with('#');
}

/// What a backslash and `c` stand for in double quotes. Nothing if they stand for themselves.
std::optional<char> escaped_in_env_file(char c) {
  switch (c) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case '"':
    case '$':
    case '\\': return c;
    default: return std::nullopt;
  }
}

/// `rest` begins with the quote. The value takes further lines from `lines` until that is closed.
ValueOrError quoted_value(std::string_view rest, Lines& lines) {
  const char quote = rest.front();
  rest.remove_prefix(1);
  std::string value;
  while (!rest.starts_with(quote)) {
    if (rest.empty()) {
      const std::optional<Line> next = lines.next();
      if (!next) return std::unexpected{"has a quote that is not closed"};
      value += '\n';
      rest = next->text;
      continue;
    }
    const bool may_escape = quote == '"' && rest.size() > 1 && rest.front() == '\\';
    const std::optional<char> escaped = may_escape ? escaped_in_env_file(rest[1]) : std::nullopt;
    value += escaped.value_or(rest.front());
    rest.remove_prefix(escaped ? 2 : 1);
  }
  if (!is_comment_or_blank(rest.substr(1)))
    return std::unexpected{"has text after its closing quote"};
  return value;
}

/// `rest` is all that follows the `=`.
ValueOrError env_value(std::string_view rest, Lines& lines) {
  const std::string_view start = rest.substr(skip_blanks(rest, 0));
  if (start.starts_with('"') || start.starts_with('\'')) return quoted_value(start, lines);
  if (start.starts_with("\u201C") || start.starts_with("\u2018"))
    return std::unexpected{"has a curly quote; use straight ones"};
  // A # within a word is part of it, as in a password or a URL.
  return std::string{trim(rest.substr(0, std::min(rest.find(" #"), rest.find("\t#"))))};
}

bool is_env_name(std::string_view name) {
  std::string plain{name};
  std::ranges::replace_if(plain, [](char c) { return c == '.' || c == '-'; }, '_');
  return is_variable_name(plain);
}

}  // namespace

std::expected<Variables, std::string> parse_env_file(std::string_view text) {
  if (text.contains('\0'))
    return std::unexpected{"it has NUL bytes, as UTF-16 does; save it as UTF-8"};
  Variables variables;
  Lines lines{text};
  while (const std::optional<Line> line = lines.next()) {
    if (is_comment_or_blank(line->text)) continue;
    const std::size_t equals = line->text.find('=');
    std::string_view name = trim(line->text.substr(0, equals));
    if (const Span first = word_from(name, 0);
        first.in(name) == "export" && first.end() < name.size())
      name = trim(name.substr(first.end()));

    ValueOrError value = std::unexpected{"is not NAME=value"};
    if (equals != std::string_view::npos && is_env_name(name))
      value = env_value(line->text.substr(equals + 1), lines);
    if (!value) return std::unexpected{fmt::format("line {} {}", line->number, value.error())};
    variables[std::string{name}] = std::move(*value);
  }
  return variables;
}

std::expected<Variables, std::string> read_env_file(const std::string& path) {
  return sys::read_regular_file(path, largest_env_file)
      .and_then(parse_env_file)
      .transform_error([&](const std::string& cause) {
        return fmt::format("cannot read the env file {}: {}", printable(path), cause);
      });
}

}  // namespace cronx::runner
