#pragma once

#include <chrono>
#include <string>

#include <cronx/calendar.hpp>

#include "output/output.hpp"

namespace cronx::cli {

/// Such as `March 2027`.
std::string month_title(std::chrono::year_month month);

/// Draws the days, the hours and their key, within 80 columns. Colour adds nothing that the text
/// lacks.
void draw_month(Output& output, std::chrono::year_month month, const MonthLoad& load);

}  // namespace cronx::cli
