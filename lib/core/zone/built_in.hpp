#pragma once

// A copy of the zone database, made when the program was built, for machines that have none.

#include <optional>
#include <string_view>
#include <vector>

namespace cronx {

struct BuiltInZone {
  /// As the database spells it.
  std::string_view name;
  /// The bytes of its zone file.
  std::string_view file;
};

/// `name` may be in any letter case.
std::optional<BuiltInZone> built_in_zone(std::string_view name);

std::vector<std::string_view> built_in_zone_names();

/// Such as `2026b`.
std::string_view built_in_zones_version();

}  // namespace cronx
