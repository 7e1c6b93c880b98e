#pragma once

#include <chrono>
#include <string>

#include <cronx/zone.hpp>

namespace cronx::cli {

/// Such as `Sun 2027-01-03 06:00:00 IST`.
std::string human_time(std::chrono::sys_seconds time, const Zone& zone);

/// Such as `in 3 hours 5 minutes` or `2 days ago`.
std::string relative_time(std::chrono::sys_seconds time, std::chrono::sys_seconds now);

}  // namespace cronx::cli
