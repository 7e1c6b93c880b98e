#pragma once

#include <string>

#include "scan/found.hpp"
#include "scan/platforms/platform.hpp"
#include "scan/settings.hpp"

namespace cronx::scan {

/// Reads each of a file's mentions by the rules of its platform, and puts findings at their places.
[[nodiscard]] ScannedFile judge(std::string path, SourceFile& file, const ScanSettings& settings);

}  // namespace cronx::scan
