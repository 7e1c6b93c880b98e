#pragma once

#include <string>

#include "scan/found.hpp"
#include "scan/settings.hpp"

namespace cronx::scan {

/// The schedules of the system below `root`: its crontabs, the scripts of cron.daily and its like,
/// anacron's jobs and the enabled timers. Other users' crontabs are left out if they cannot be
/// read.
[[nodiscard]] Inventory scan_machine(const ScanSettings& settings, const std::string& root = "/");

}  // namespace cronx::scan
