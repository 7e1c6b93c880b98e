#pragma once

#include <optional>
#include <string_view>

#include <cronx/schedule.hpp>

#include "core/syntax/syntax.hpp"

namespace cronx {

/// The one parser. It finds the zone prefix, `@` words and fields, and leaves each field to a
/// FieldReader.
class ExpressionReader {
public:
  /// Fills `schedule`, which must be blank(), and `syntax` if there is one.
  static std::optional<Fault> read(std::string_view text, const ParseOptions& options,
                                   Schedule& schedule, Syntax* syntax = nullptr);
  /// To copy, which is quicker than the instruction that GCC clears a new one with.
  static const Schedule& blank();

private:
  class Pass;
};

inline std::optional<Fault> fault_in(std::string_view text, const ParseOptions& options) {
  Schedule schedule = ExpressionReader::blank();
  return ExpressionReader::read(text, options, schedule);
}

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
