#pragma once

// The zones that this process has loaded. Each is read once, unless reread_zone_files() is called.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/zone/zone_history.hpp"

namespace cronx {

struct LoadedZone {
  ZoneHistory history;
  /// The file that it came from, or would have if that existed. Empty if no file matters.
  std::string path{};
  /// A hash of that file's bytes.
  std::uint64_t digest = 0;
  /// Whether the system lacks that file, so that the built-in copy stands in for it.
  bool is_built_in = false;
};

using ZoneLoader = std::function<std::optional<LoadedZone>()>;

/// The history that is kept under `key`, for which `load` is called the first time. It is null if
/// `load` gives nothing. `load` is kept for rereading, so it must own what it uses.
const ZoneHistory* cached_history(const std::string& key, ZoneLoader load);

[[nodiscard]] std::vector<std::string> loaded_zone_files();

/// Whether any zone in use came from the built-in copy of the database.
[[nodiscard]] bool uses_built_in_zones();

/// Reads those files again, and returns whether any has changed. From then on its name gives a new
/// Zone, and Zones that exist keep the old rules. A file that cannot be read changes nothing.
bool reread_zone_files();

}  // namespace cronx
