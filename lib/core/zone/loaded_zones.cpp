#include "core/zone/loaded_zones.hpp"

#include <algorithm>
#include <forward_list>
#include <map>
#include <mutex>
#include <ranges>
#include <utility>

#include <cronx/error.hpp>

namespace cronx {
namespace {

struct ZoneCache {
  struct Entry {
    const LoadedZone* zone;
    ZoneLoader load;
  };

  const LoadedZone* keep(LoadedZone zone) { return &all.emplace_front(std::move(zone)); }

  std::mutex mutex;
  std::map<std::string, Entry> current;
  std::forward_list<LoadedZone> all;
};

/// The cache is never destroyed and frees nothing. So a Zone can be a plain pointer, which stays
/// valid even while static objects are destroyed.
ZoneCache& zone_cache() {
  static ZoneCache& cache = *new ZoneCache;
  return cache;
}

std::optional<LoadedZone> try_load(const ZoneLoader& load) {
  try {
    return load();
  } catch (const ParseError&) {
    return std::nullopt;
  }
}

}  // namespace

const ZoneHistory* cached_history(const std::string& key, ZoneLoader load) {
  ZoneCache& cache = zone_cache();
  const std::scoped_lock lock{cache.mutex};
  if (const auto known = cache.current.find(key); known != cache.current.end()) {
    return &known->second.zone->history;
  }
  std::optional<LoadedZone> loaded = load();
  if (!loaded) return nullptr;
  const LoadedZone* const zone = cache.keep(std::move(*loaded));
  cache.current.emplace(key, ZoneCache::Entry{zone, std::move(load)});
  return &zone->history;
}

std::vector<std::string> loaded_zone_files() {
  ZoneCache& cache = zone_cache();
  const std::scoped_lock lock{cache.mutex};
  std::vector<std::string> paths;
  for (const ZoneCache::Entry& entry : std::views::values(cache.current)) {
    if (!entry.zone->path.empty()) paths.push_back(entry.zone->path);
  }
  return paths;
}

bool uses_built_in_zones() {
  ZoneCache& cache = zone_cache();
  const std::scoped_lock lock{cache.mutex};
  return std::ranges::any_of(std::views::values(cache.current),
                             [](const ZoneCache::Entry& entry) { return entry.zone->is_built_in; });
}

bool reread_zone_files() {
  ZoneCache& cache = zone_cache();
  const std::scoped_lock lock{cache.mutex};
  bool any_changed = false;
  for (auto& [zone, load] : std::views::values(cache.current)) {
    std::optional<LoadedZone> fresh = zone->path.empty() ? std::nullopt : try_load(load);
    // A file may be gone for a moment while it is upgraded, and the built-in copy may be older.
    if (!fresh || (fresh->is_built_in && !zone->is_built_in)) continue;
    if (fresh->digest == zone->digest && fresh->history.name() == zone->history.name()) continue;
    zone = cache.keep(std::move(*fresh));
    any_changed = true;
  }
  return any_changed;
}

}  // namespace cronx
