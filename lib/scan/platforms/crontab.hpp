#pragma once

#include <string_view>

#include "scan/found.hpp"
#include "scan/settings.hpp"
#include "scan/source.hpp"

namespace cronx::scan {

/// Whether a file whose name suggests it is a crontab, and not a script or prose.
[[nodiscard]] bool looks_like_crontab(std::string_view text);

/// A crontab has a reader and checks of its own, so it needs no mentions.
[[nodiscard]] ScannedFile scan_crontab(const Source& source, const ScanSettings& settings);

}  // namespace cronx::scan
