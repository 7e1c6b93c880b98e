#pragma once

#include <array>
#include <optional>
#include <string_view>

#include <cronx/schedule.hpp>

#include "core/syntax/syntax.hpp"

namespace cronx {

/// The one parser. It finds the zone prefix, `@` words and fields, and leaves each field to
/// read_field().
class ExpressionReader {
public:
  /// Fills `schedule`, which must be a copy of blank(), and `syntax` if there is one. Returns the
  /// fault of an invalid expression.
  static std::optional<Fault> read(std::string_view text, const ParseOptions& options,
                                   Schedule& schedule, Syntax* syntax = nullptr);
  /// The schedule to start from. Copying this one is quicker than constructing one, which GCC does
  /// with a slow string instruction.
  static const Schedule& blank();

private:
  class Impl;
};

/// Empty if `text` is valid.
inline std::optional<Fault> fault_in(std::string_view text, const ParseOptions& options) {
  Schedule schedule = ExpressionReader::blank();
  return ExpressionReader::read(text, options, schedule);
}

/// The number of blank-separated words.
int count_words(std::string_view text);

/// The zone's name in a word such as `CRON_TZ=Asia/Kolkata`, if it is such a word.
std::optional<std::string_view> zone_in_prefix(std::string_view word);

struct NamedExpression {
  std::string_view word;
  /// Five fields, in the `cron` dialect.
  std::string_view expression;
};

inline constexpr std::array<NamedExpression, 7> named_expressions{{{"@yearly", "0 0 1 1 *"},
                                                                   {"@annually", "0 0 1 1 *"},
                                                                   {"@monthly", "0 0 1 * *"},
                                                                   {"@weekly", "0 0 * * 0"},
                                                                   {"@daily", "0 0 * * *"},
                                                                   {"@midnight", "0 0 * * *"},
                                                                   {"@hourly", "0 * * * *"}}};

}  // namespace cronx
