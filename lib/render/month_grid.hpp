#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <cronx/calendar.hpp>

#include "render/style.hpp"

namespace cronx {

/// Such as `March 2027`.
[[nodiscard]] std::string month_title(std::chrono::year_month month);

/// The lines that show the days, the hours and their key, within 80 columns. Colour adds nothing
/// that the text lacks.
[[nodiscard]] std::vector<std::string> month_grid(std::chrono::year_month month,
                                                  const MonthLoad& load, const Style& style);

}  // namespace cronx
