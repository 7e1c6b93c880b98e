#pragma once

// date opens zones only by name, and ignores the rule on a file's last line. This fills both gaps.

#include <optional>
#include <string>
#include <string_view>

#include "core/zone/zone_history.hpp"

namespace cronx {

/// Nothing, unless `path` is a readable plain file of a zone file's size.
std::optional<std::string> read_zone_file(const std::string& path);

/// Decodes a TZif file of version 2 or later (RFC 8536). Nothing, if it is not one.
std::optional<ZoneData> decode_zone_file(std::string_view file);

}  // namespace cronx
