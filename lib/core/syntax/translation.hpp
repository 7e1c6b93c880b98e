#pragma once

// What text that one dialect refuses means to the others, and how the first would say that.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <cronx/schedule.hpp>

namespace cronx {

/// The schedule that `text` is in each dialect that takes it.
std::vector<Schedule> readings_of(std::string_view text, const ParseOptions& options);

/// Whether two schedules agree on all but their days, on which dialects may well differ.
bool agree_but_for_days(const Schedule& first, const Schedule& second);

/// One expression of `dialect` that has the times of all of `readings`, if they agree and it can.
std::optional<std::string> translated(std::span<const Schedule> readings, Dialect dialect);

}  // namespace cronx
