#pragma once

#include <chrono>
#include <span>
#include <string>

#include <cronx/english.hpp>

#include "arguments.hpp"
#include "scan/found.hpp"

namespace cronx::cli {

/// Prints what a scan of `paths` has found, with each first time after `from`, and what it could
/// not read. Returns the exit status.
int print_inventory(const scan::Inventory& inventory, std::span<const std::string> paths,
                    std::chrono::sys_seconds from, const Arguments& arguments,
                    const ExplainOptions& wording = {});

}  // namespace cronx::cli
