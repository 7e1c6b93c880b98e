#pragma once

#include <string>

#include "core/zone/loaded_zones.hpp"

namespace cronx {

inline constexpr const char* system_zone_file = "/etc/localtime";

/// Reads `setting`, the value of TZ, as a zone file and then as a POSIX rule, which is the order of
/// the C library. Last, it tries a name in any letter case. Throws ParseError.
LoadedZone system_zone(const std::string& setting, const std::string& directory);

}  // namespace cronx
