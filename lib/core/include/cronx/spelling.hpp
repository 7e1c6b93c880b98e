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
std::string to_expression(const Schedule& schedule);

struct WrittenField {
  Field field;
  Span span;
};

/// Where each field stands in a valid expression, from left to right. An `@` word has none.
std::vector<WrittenField> written_fields(std::string_view expression,
                                         Dialect dialect = Dialect::cron);

}  // namespace cronx
