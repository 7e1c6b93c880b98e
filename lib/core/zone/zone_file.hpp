#pragma once

// The one reader of zone files. It is ours because date opens zones only by name, and ignores the
// rule on a file's last line, which governs all times after the last listed change.

#include <optional>
#include <string>
#include <string_view>

#include "core/zone/zone_history.hpp"

namespace cronx {

/// The bytes of `path`. Empty unless it is a readable regular file of at most 1 MiB.
std::optional<std::string> read_zone_file(const std::string& path);

/// Decodes the bytes of a TZif file of version 2 or later (RFC 8536). Empty if they are not one.
std::optional<ZoneData> decode_zone_file(std::string_view file);

/// The text of the rule that stands between the last two newlines of such a file.
std::string_view closing_rule_of(std::string_view file);

}  // namespace cronx
