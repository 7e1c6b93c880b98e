#pragma once

// The IANA database: the system's, whose names the date library lists, and behind it the built-in
// copy. decode_zone_file() reads the rules of both.

#include <optional>
#include <string>
#include <string_view>

#include <cronx/error.hpp>

#include "core/zone/loaded_zones.hpp"

namespace cronx {

/// `name` may be in any letter case. The system's file wins if there is one. It costs one file,
/// unless the name is newer than the built-in copy and not exactly spelled. Then date scans the
/// database once, which takes milliseconds.
std::optional<LoadedZone> database_zone(std::string_view name);

/// Where the database would have the file of an exactly spelled name.
std::string database_path(std::string_view name);

/// Such as `2026b`, or `unknown`. Nothing if the system has no database.
std::optional<std::string> installed_zones_version();

/// Whether `name` is one of those for UTC, which need no database.
bool is_utc_name(std::string_view name);

/// Why database_zone() gave nothing, with suggestions.
ParseError unknown_zone(std::string_view name);

/// Why Zone::try_named() gave nothing. Unlike unknown_zone(), it knows of offsets.
ParseError zone_name_error(std::string_view name);

}  // namespace cronx
