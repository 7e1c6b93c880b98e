#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cronx {

/// A run of bytes within a text.
struct Span {
  std::size_t offset = 0;
  std::size_t length = 0;

  [[nodiscard]] constexpr std::size_t end() const { return offset + length; }
  [[nodiscard]] constexpr std::string_view in(std::string_view text) const {
    return text.substr(offset, length);
  }
  bool operator==(const Span&) const = default;
};

/// Text that cannot be read: an expression, a phrase, a time, a duration or a zone's name.
///
///     try {
///       use(cronx::Schedule::parse("0 9 * * MOM"));
///     } catch (const cronx::ParseError& error) {
///       error.what();  // day of week: "MOM" is not a day; use 0-7 or SUN-SAT
///       error.text();  // 0 9 * * MOM
///       error.span();  // {8, 3}
///       error.fix();   // 0 9 * * MON
///     }
class ParseError : public std::runtime_error {
public:
  /// `message` is made safe to print, whatever bytes it quotes.
  explicit ParseError(std::string_view message, std::string_view text = {}, Span span = {},
                      std::string fix = {});

  /// What was being read. Empty when there is nothing to point at.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// The part of `text()` that is at fault.
  [[nodiscard]] Span span() const { return span_; }
  /// The whole text as it was probably meant. Empty when there is no likely reading.
  [[nodiscard]] const std::string& fix() const { return fix_; }

private:
  std::string text_;
  Span span_;
  std::string fix_;
};

}  // namespace cronx
