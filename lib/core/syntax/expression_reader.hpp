#pragma once

#include <array>
#include <optional>
#include <span>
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

/// Where the parts of `text` stand. Empty unless it is valid.
inline std::optional<Syntax> syntax_of(std::string_view text, Dialect dialect) {
  Schedule schedule = ExpressionReader::blank();
  Syntax syntax;
  if (ExpressionReader::read(text, {.dialect = dialect}, schedule, &syntax)) return std::nullopt;
  return syntax;
}

/// The number of blank-separated words.
int count_words(std::string_view text);

/// The zone's name in a word such as `CRON_TZ=Asia/Kolkata`, if it is such a word.
std::optional<std::string_view> zone_in_prefix(std::string_view word);

struct NamedExpression {
  std::string_view word;
  /// In the `cron` dialect.
  std::string_view expression;
  /// What it is with Feature::hashed_words.
  std::string_view hashed{};
};

inline constexpr std::array<NamedExpression, 7> named_expressions{
    {{"@yearly", "0 0 1 1 *", "H H H H *"},
     {"@annually", "0 0 1 1 *", "H H H H *"},
     {"@monthly", "0 0 1 * *", "H H H * *"},
     {"@weekly", "0 0 * * 0", "H H * * H"},
     {"@daily", "0 0 * * *", "H H * * *"},
     {"@midnight", "0 0 * * *", "H H(0-2) * * *"},
     {"@hourly", "0 * * * *", "H * * * *"}}};

/// Those of Feature::extra_words.
inline constexpr std::array<NamedExpression, 4> extra_expressions{{{"@secondly", "* * * * * *"},
                                                                   {"@minutely", "* * * * *"},
                                                                   {"@weekdays", "0 0 * * 1-5"},
                                                                   {"@weekends", "0 0 * * 0,6"}}};

/// The entry of `table` for `word`, in any letter case, or null.
const NamedExpression* find_word(std::span<const NamedExpression> table, std::string_view word);

}  // namespace cronx
