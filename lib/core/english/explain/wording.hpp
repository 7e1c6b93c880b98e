#pragma once

// The second step of explain: a description, or a part of one, in English. Text is only ever
// appended, so a caller that needs part of a sentence words that part of the description.

#include <string>

#include <cronx/english.hpp>

#include "core/english/explain/description.hpp"

namespace cronx::english {

std::string sentence_for(const Description& description, const ExplainOptions& options);

/// Such as `February has no 30th`.
std::string words_for(const WhyNever& why);

/// How the words for the times end, which decides how the days are joined to them.
enum class TimesEnding {
  points,  ///< At 06:00 (every Monday)
  range,   ///< Every hour from 09:00 through 17:00 (every day)
  cycle,   ///< Every 10 minutes (on Mondays)
};

TimesEnding ending_of(const Times& times);

/// Each of these starts a sentence.
void append_times(std::string& out, const Times& times, const ExplainOptions& options);
void append_interval(std::string& out, const Interval& interval);

/// All that follows the times.
void append_days(std::string& out, const Days& days, const Years& years, TimesEnding after);

/// Each words one field on its own, for explain_field().
void append_time_field(std::string& out, Field field, ValueSet values,
                       const ExplainOptions& options);
void append_dates(std::string& out, const Dates& dates);
void append_weekdays(std::string& out, const Weekdays& weekdays);
void append_months(std::string& out, const Months& months);
void append_years(std::string& out, const Years& years);

}  // namespace cronx::english
