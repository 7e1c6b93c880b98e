#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cronx {

/// `text` broken at spaces to fit 80 columns. It begins at column `indent`, and so do its later
/// lines.
[[nodiscard]] std::string wrapped(std::string_view text, std::size_t indent = 0);

}  // namespace cronx
