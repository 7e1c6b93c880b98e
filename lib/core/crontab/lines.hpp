#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <cronx/dialect.hpp>
#include <cronx/finding.hpp>

namespace cronx {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct Line {
  /// Counted from 1.
  std::size_t number;
  /// Without its ending.
  std::string_view text;
  bool has_carriage_return;
  bool has_byte_order_mark = false;
};

/// Gives a crontab's lines one at a time.
class Lines {
public:
  explicit Lines(std::string_view text)
      : rest_(text), ending_(text.find('\n') == std::string_view::npos ? '\r' : '\n') {}

  std::optional<Line> next() {
    if (rest_.empty()) return std::nullopt;
    const std::size_t end = rest_.find(ending_);
    std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(std::min(text.size() + 1, rest_.size()));
    const bool has_carriage_return =
        text.ends_with('\r') || (ending_ == '\r' && end != std::string_view::npos);
    if (text.ends_with('\r')) text.remove_suffix(1);
    // On any line, since files that were joined keep their marks.
    const bool has_mark = text.starts_with(byte_order_mark);
    if (has_mark) text.remove_prefix(byte_order_mark.size());
    return Line{++count_, text, has_carriage_return, has_mark};
  }

private:
  std::string_view rest_;
  char ending_;
  std::size_t count_ = 0;
};

/// The text with each line that ends in a backslash joined to the next, and blank lines after it so
/// that the others keep their numbers. Nothing if the dialect or the text has no such lines.
std::optional<std::string> with_lines_joined(std::string_view text, Dialect dialect);

/// A finding with its place in `line`.
inline Finding finding_at(const Line& line, Span span, Severity severity, std::string_view code,
                          std::string message, std::string fix = {}) {
  return {severity, code,          std::move(message), line.number, std::string{line.text},
          span,     std::move(fix)};
}

/// `error`, which is about the part of `line` at `part`, as a finding about the whole line.
inline Finding syntax_finding(const ParseError& error, const Line& line, Span part) {
  const Span span =
      error.text().empty() ? part : Span{part.offset + error.span().offset, error.span().length};
  std::string fix;
  if (!error.fix().empty())
    fix = std::string{line.text}.replace(part.offset, part.length, error.fix());
  return finding_at(line, span, Severity::error, "syntax", error.what(), fix);
}

}  // namespace cronx
