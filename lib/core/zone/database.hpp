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

/// Why database_zone() gave nothing, with suggestions.
ParseError unknown_zone(std::string_view name);

/// Why Zone::try_named() gave nothing. Unlike unknown_zone(), it knows of offsets.
ParseError zone_name_error(std::string_view name);

}  // namespace cronx
