#pragma once

// The IANA database. The date library supplies its list of names, and decode_zone_file() the rules.

#include <optional>
#include <string>
#include <string_view>

#include <cronx/error.hpp>

#include "core/zone/loaded_zones.hpp"

namespace cronx {

/// `name` may be in any letter case. An exactly spelled name costs one file. Any other has date
/// scan the database once, which takes milliseconds.
std::optional<LoadedZone> database_zone(std::string_view name);

/// Where the database would have the file of an exactly spelled name.
std::string database_path(std::string_view name);

/// Whether `name` is one of those for UTC, which need no database.
bool is_utc_name(std::string_view name);

/// Why database_zone() gave nothing, with suggestions.
ParseError unknown_zone(std::string_view name);

/// Why Zone::try_named() gave nothing. Unlike unknown_zone(), it knows of offsets.
ParseError zone_name_error(std::string_view name);

}  // namespace cronx
