#pragma once

// The IANA database, through date. Its first use scans the installed zones, which takes milliseconds.

#include <string_view>

#include "zone/zone_history.hpp"

namespace cronx {

/// `name` may be in any letter case. Throws ParseError, with suggestions.
ZoneHistory database_zone(std::string_view name);

}  // namespace cronx
