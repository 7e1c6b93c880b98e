#pragma once

// Any job can read the runner's first environment and its arguments, in /proc. These take a secret
// out of both.

#include <optional>
#include <string>
#include <string_view>

namespace cronx::sys {

/// Returns a variable's value, unsets it, and wipes it. Call this before any thread is started.
[[nodiscard]] std::optional<std::string> take_variable(const char* name);

/// If `url` has a user or a password, writes stars over them wherever it stands in the arguments.
void hide_credentials_in_arguments(std::string_view url);
/// The same for all that follows its scheme.
void hide_url_in_arguments(std::string_view url);

}  // namespace cronx::sys
