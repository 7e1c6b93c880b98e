#pragma once

// The IANA database. The date library supplies its list of names, and decode_zone_file() the rules.

#include <optional>
#include <string_view>

#include <cronx/error.hpp>

#include "core/zone/zone_history.hpp"

namespace cronx {

/// `name` may be in any letter case. An exactly spelled name costs one file. Any other has date
/// scan the database once, which takes milliseconds.
std::optional<ZoneHistory> database_zone(std::string_view name);

/// Why database_zone() gave nothing, with suggestions.
ParseError unknown_zone(std::string_view name);

/// Why Zone::try_named() gave nothing. Unlike unknown_zone(), it knows of offsets.
ParseError zone_name_error(std::string_view name);

}  // namespace cronx
