#pragma once

// Which source of schedules a command line names.

#include <string>

#include "arguments.hpp"
#include "scan/input.hpp"
#include "scan/source.hpp"

namespace cronx::cli {

/// The operand, which the command must have. Throws Failure if the shell split or expanded it.
Source expression_source(const Arguments& arguments);
/// Tells the user what is awaited, if nothing arrives on standard input within a second.
void announce_wait_for_input();
/// `-` is standard input, and the user is told if nothing arrives there. Throws Failure.
Source file_source(const std::string& path, const Arguments& arguments);
/// The operand, else --file, else piped input, else `crontab -l`. Throws Failure if there is none.
Source find_source(const Arguments& arguments);

/// The jobs of a source that find_source() gave. An installed crontab must have some, because the
/// user did not ask for it by name. Its notices go to standard error.
Input read_input(const Source& source, const Arguments& arguments);

}  // namespace cronx::cli
