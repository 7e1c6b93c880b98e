#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <cronx/schedule.hpp>

namespace cronx {

/// The longest sentence of explain() fits.
inline constexpr std::size_t max_phrase_bytes = 8192;

struct ExplainOptions {
  /// Write 6:00 AM for 06:00.
  bool twelve_hour = false;
};

/// One true sentence, worded from the schedule's times and not from its spelling.
///
///     cronx::explain(cronx::Schedule::parse("0,15,30,45 * * * *"));  // Every 15 minutes
std::string explain(const Schedule& schedule, const ExplainOptions& options = {});

/// What one field chooses, in a few words, such as `Monday through Friday`.
std::string explain_field(const Fields& fields, Field field, const ExplainOptions& options = {});

/// The expressions that together mean exactly `phrase`. Throws ParseError, pointing at the word.
///
///     cronx::make("every weekday at 9:30am");  // {"30 9 * * 1-5"}
std::vector<std::string> make(std::string_view phrase);

}  // namespace cronx
