#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cronx {

/// `text` broken at spaces to fit 80 columns. It begins at column `indent`, and so do its later
/// lines.
[[nodiscard]] std::string wrapped(std::string_view text, std::size_t indent = 0);

/// `text` made safe to print, and cut with `...` if it has more than `width` characters.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t width);

}  // namespace cronx
