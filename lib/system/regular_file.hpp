#pragma once

#include <cstddef>
#include <expected>
#include <string>

namespace cronx::sys {

/// All of a file, or why not. A pipe or a terminal is refused, so this never waits for a writer.
/// `limit` is a whole number of MiB, in bytes.
[[nodiscard]] std::expected<std::string, std::string> read_regular_file(const std::string& path,
                                                                        std::size_t limit);

}  // namespace cronx::sys
