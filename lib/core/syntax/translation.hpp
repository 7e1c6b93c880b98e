#pragma once

// What text that one dialect refuses means to the others, and how the first would say that.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <cronx/schedule.hpp>

namespace cronx {

/// The schedule that `text` is in a dialect that takes it, unless it is unlikely to have been
/// written for that dialect.
std::optional<Schedule> likely_reading(std::string_view text, const ParseOptions& options);

/// The likely readings of `text`. Those of Feature::last_resort count only if there are no
/// others, or else Cloudflare's weekdays, say, would put every number in doubt.
std::vector<Schedule> readings_of(std::string_view text, const ParseOptions& options);

/// Whether two schedules agree on all but their days, on which dialects may well differ.
bool agree_but_for_days(const Schedule& first, const Schedule& second);

/// One expression of `dialect` that has the times of all of `readings`, if they agree and it can.
std::optional<std::string> translated(std::span<const Schedule> readings, Dialect dialect);

/// The days that a day-of-week field names when Sunday is 0, if it is valid so.
std::optional<DaysOfWeek> weekdays_in_cron(std::string_view field);

}  // namespace cronx
