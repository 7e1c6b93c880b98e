#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <cronx/schedule.hpp>

namespace cronx {

/// A schedule in the `cron` dialect, as portably as it can be written: five fields where they are
/// enough. It reads back to the same times, and is fixed-time if the schedule is. Throws
/// std::domain_error for the one form that `cron` lacks, Spring's `28W` to `31W`; convert() can
/// write that in several lines.
///
///     cronx::to_expression(cronx::Schedule::parse("@weekly"));            // 0 0 * * 0
///     cronx::to_expression(cronx::Schedule::parse("0 0 9 ? * MON-FRI"));  // 0 9 * * 1-5
[[nodiscard]] std::string to_expression(const Schedule& schedule);

struct WrittenField {
  Field field;
  Span span;
};

/// Where each field stands in a valid expression, from left to right. An `@` word has none.
///
///     cronx::written_fields("*/5 9 * * *")[1];  // {Field::hour, Span{4, 1}}
[[nodiscard]] std::vector<WrittenField> written_fields(std::string_view expression,
                                                       Dialect dialect = Dialect::cron);

}  // namespace cronx
