#pragma once

// The messages for a command line that cannot be used. Each gives advice where there is any.

#include <span>
#include <string_view>

#include "command.hpp"

namespace cronx::cli {

Failure no_command(std::span<const Command> commands);
/// These two leave out what follows `=` in `word`, because it may be a password.
Failure unknown_command(std::string_view word, std::span<const Command> commands);
Failure unknown_option(std::string_view word, const Command& command);

Failure missing_option(const Option& option, const Command& command);
Failure repeated_option(const Option& option);
Failure conflicting_options(const Option& first, const Option& second);
Failure not_a_choice(std::string_view value, const Option& option);
Failure not_a_count(std::string_view value, const Option& option);
/// For any other problem that the parser reports.
Failure bad_usage(std::string_view problem, const Command& command);

}  // namespace cronx::cli
