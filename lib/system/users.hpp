#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

namespace cronx::sys {

/// Nothing if this machine knows no such user.
[[nodiscard]] std::optional<uid_t> user_id(const std::string& name);

[[nodiscard]] bool is_current_user(const std::string& name);

}  // namespace cronx::sys
