#include <array>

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

constexpr milliseconds longest = std::chrono::days{36'525};

const Unit& unit_named(std::string_view name, std::string_view text) {
  for (const Unit& unit : units) {
    if (name == unit.symbol) return unit;
  }
  const Span span = span_of(name, text);
  std::string fix;
  for (const Unit& unit : units) {
    // A lone M is left alone: it may mean months.
    if (fix.empty() && !name.empty() && name != "M" && unit.word.starts_with(lowered(name))) {
      fix = replaced(text, span, unit.symbol);
    }
  }
  throw ParseError{
      fmt::format("{} is not a duration; the units are d, h, m, s and ms", in_quotes(text)), text,
      span, fix};
}

/// The digits after a decimal point, as a part of `unit`.
milliseconds fraction_of(milliseconds unit, std::string_view digits, std::string_view text) {
  std::int64_t carried = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    carried += (*digit - '0') * unit.count();
    if (carried % 10 != 0) {
      throw ParseError{"a duration is a whole number of milliseconds", text, span_of(digits, text)};
    }
    carried /= 10;
  }
  return milliseconds{carried};
}

}  // namespace

milliseconds parse_duration(std::string_view text) {
  Scanner scanner{text};
  milliseconds total{};
  do {
    const bool first = scanner.position() == 0;
    const auto count = scanner.take_number();
    if (!count) {
      throw ParseError{
          fmt::format("{} is not a duration; write 500ms, 90s, 1h30m or 2d", in_quotes(text)), text,
          between(scanner.position(), text.size())};
    }
    const std::string_view decimals = scanner.take('.') ? scanner.take_while(is_digit) : "";
    const milliseconds unit = first && scanner.done()
                                  ? std::chrono::seconds{1}
                                  : unit_named(scanner.take_while(is_letter), text).length;
    total += std::min(*count, longest / unit + 1) * unit + fraction_of(unit, decimals, text);
    if (total > longest)
      throw ParseError{"a duration may be at most 100 years", text, {0, text.size()}};
  } while (!scanner.done());
  return total;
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
