#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/format.h>
#include <cronx/error.hpp>
#include <cronx/time.hpp>

#include "core/text/scanner.hpp"
#include "core/text/words.hpp"

namespace cronx {
namespace {

using std::chrono::milliseconds;

struct Unit {
  std::string_view symbol;
  std::string_view word;
  milliseconds length;
};

constexpr std::array<Unit, 5> units{{{"d", "days", std::chrono::days{1}},
                                     {"h", "hours", std::chrono::hours{1}},
                                     {"m", "minutes", std::chrono::minutes{1}},
                                     {"s", "seconds", std::chrono::seconds{1}},
                                     {"ms", "milliseconds", milliseconds{1}}}};

constexpr milliseconds longest_duration = std::chrono::days{36'525};

using DurationResult = std::expected<milliseconds, ParseError>;

/// The length of the unit `symbol`, which is a view into `text`.
DurationResult unit_length(std::string_view symbol, std::string_view text) {
  for (const Unit& unit : units) {
    if (symbol == unit.symbol) return unit.length;
  }
  const Span span = span_of(symbol, text);
  const auto meant = std::ranges::find_if(
      units, [symbol](const Unit& unit) { return unit.word.starts_with(lowered(symbol)); });
  // No fix is offered for a lone M, which may mean months.
  const bool has_fix = meant != units.end() && !symbol.empty() && symbol != "M";
  return std::unexpected{ParseError{
      fmt::format("{} is not a duration; the units are d, h, m, s and ms", in_quotes(text)), text,
      span, has_fix ? replaced(text, span, meant->symbol) : ""}};
}

/// The part of `unit` that the digits after a decimal point stand for. It is empty unless that is a
/// whole number of milliseconds.
std::optional<milliseconds> fraction_of(milliseconds unit, std::string_view digits) {
  std::int64_t carried = 0;
  for (const char digit : std::views::reverse(digits)) {
    carried += (digit - '0') * unit.count();
    if (carried % 10 != 0) return std::nullopt;
    carried /= 10;
  }
  return milliseconds{carried};
}

/// Reads one number and its unit, such as the `1.5h` of `1.5h10s`.
DurationResult take_term(Scanner& scanner, std::string_view text) {
  const bool is_first = scanner.position() == 0;
  const auto count = scanner.take_number();
  if (!count) {
    return std::unexpected{ParseError{
        fmt::format("{} is not a duration; write 500ms, 90s, 1h30m or 2d", in_quotes(text)), text,
        between(scanner.position(), text.size())}};
  }
  std::string_view decimals;
  if (scanner.take('.')) decimals = scanner.take_while(is_digit);

  DurationResult unit = std::chrono::seconds{1};
  const bool is_bare_number = is_first && scanner.done();
  if (!is_bare_number) unit = unit_length(scanner.take_while(is_letter), text);
  if (!unit) return unit;

  const auto fraction = fraction_of(*unit, decimals);
  if (!fraction) {
    return std::unexpected{
        ParseError{"a duration is a whole number of milliseconds", text, span_of(decimals, text)}};
  }
  // The count is capped just past the limit, so that the product cannot overflow.
  return std::min(*count, longest_duration / *unit + 1) * *unit + *fraction;
}

}  // namespace

DurationResult try_parse_duration(std::string_view text) {
  Scanner scanner{text};
  milliseconds total{};
  do {
    DurationResult term = take_term(scanner, text);
    if (!term) return term;
    total += *term;
    if (total > longest_duration) {
      return std::unexpected{
          ParseError{"a duration may be at most 100 years", text, {0, text.size()}}};
    }
  } while (!scanner.done());
  return total;
}

milliseconds parse_duration(std::string_view text) {
  const DurationResult duration = try_parse_duration(text);
  if (!duration) throw ParseError{duration.error()};
  return *duration;
}

std::string format_duration(milliseconds duration) {
  std::string text;
  for (const Unit& unit : units) {
    if (duration >= unit.length) text += fmt::format("{}{}", duration / unit.length, unit.symbol);
    duration %= unit.length;
  }
  return text.empty() ? "0s" : text;
}

}  // namespace cronx
