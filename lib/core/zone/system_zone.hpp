#pragma once

#include <optional>
#include <string>

#include "core/zone/loaded_zones.hpp"

namespace cronx {

inline constexpr const char* system_zone_file = "/etc/localtime";

/// Reads `setting`, the value of TZ, as a zone file and then as a POSIX rule, which is the order of
/// the C library. Last, it tries a name in any letter case. Throws ParseError.
LoadedZone system_zone(const std::string& setting, const std::string& directory);

/// Empty if `text` is not a POSIX rule.
std::optional<LoadedZone> rule_zone(const std::string& text);

/// The zone's name, unless that is a path, which means nothing on another machine. Then it is the
/// POSIX rule at the end of the file, provided that the rule alone gives the same offsets.
std::string portable_name(const Zone& zone);

}  // namespace cronx
