#pragma once

#include <string>
#include <string_view>

namespace cronx::runner {

/// The first word of a shell command that says something about it. Assignments and commands that
/// only prepare, such as `cd`, are passed over, and the result holds no part of a value.
///
///     leading_program("cd /srv && KEY='a b' ./backup.sh");  // ./backup.sh
[[nodiscard]] std::string leading_program(std::string_view script);

}  // namespace cronx::runner
