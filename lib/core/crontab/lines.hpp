#pragma once

#include <optional>
#include <string_view>

#include <cronx/finding.hpp>

namespace cronx {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct Line {
  /// Counted from 1.
  std::size_t number;
  /// Without its ending.
  std::string_view text;
  bool has_carriage_return;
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
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    return Line{++count_, text, has_carriage_return};
  }

private:
  std::string_view rest_;
  char ending_;
  std::size_t count_ = 0;
};

/// `error`, which is about the part of `line` at `part`, as a finding about the whole line.
inline Finding syntax_finding(const ParseError& error, const Line& line, Span part) {
  const Span span =
      error.text().empty() ? part : Span{part.offset + error.span().offset, error.span().length};
  std::string fix;
  if (!error.fix().empty())
    fix = std::string{line.text}.replace(part.offset, part.length, error.fix());
  return {.message = error.what(),
          .line = line.number,
          .text = std::string{line.text},
          .span = span,
          .fix = fix};
}

}  // namespace cronx
