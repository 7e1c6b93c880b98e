#include "core/zone/built_in.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>

#include "core/text/ascii.hpp"

namespace cronx {
namespace {

/// It holds no pointers, so the table costs nothing until it is read.
struct BuiltInEntry {
  char name[40];
  std::uint32_t offset;
  std::uint32_t size;
};

// The entries are in order of their names in lower case.
#include <built_in_zones.inc>

bool precedes_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::lexicographical_compare(a, b, {}, to_lower, to_lower);
}

std::string_view name_in(const BuiltInEntry& entry) { return entry.name; }

}  // namespace

std::optional<BuiltInZone> built_in_zone(std::string_view name) {
  const auto* const entry =
      std::ranges::lower_bound(built_in_entries, name, precedes_ignoring_case, name_in);
  if (entry == std::end(built_in_entries) || !equal_ignoring_case(entry->name, name))
    return std::nullopt;
  return BuiltInZone{entry->name,
                     {reinterpret_cast<const char*>(built_in_bytes) + entry->offset, entry->size}};
}

std::vector<std::string_view> built_in_zone_names() {
  std::vector<std::string_view> names(std::size(built_in_entries));
  std::ranges::transform(built_in_entries, names.begin(), name_in);
  return names;
}

std::string_view built_in_zones_version() { return built_in_version; }

}  // namespace cronx
