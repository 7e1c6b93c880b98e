#pragma once

// Files of `NAME=value` lines, as docs/running.md describes them. They hold secrets, so an error
// names a line and quotes nothing of it.

#include <expected>
#include <map>
#include <string>
#include <string_view>

namespace cronx::runner {

using Variables = std::map<std::string, std::string>;

[[nodiscard]] std::expected<Variables, std::string> parse_env_file(std::string_view text);

/// It never waits for a writer. The error names the file, and is safe to print.
[[nodiscard]] std::expected<Variables, std::string> read_env_file(const std::string& path);

}  // namespace cronx::runner
