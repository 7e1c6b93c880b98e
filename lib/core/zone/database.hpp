#pragma once

// The IANA database, through date. Its first use scans the installed zones, which takes
// milliseconds.

#include <optional>
#include <string_view>

#include <cronx/error.hpp>

#include "core/zone/zone_history.hpp"

namespace cronx {

/// `name` may be in any letter case.
std::optional<ZoneHistory> database_zone(std::string_view name);

/// Why that gave nothing, with suggestions.
ParseError unknown_zone(std::string_view name);

}  // namespace cronx
