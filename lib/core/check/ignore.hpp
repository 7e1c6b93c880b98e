#pragma once

// Comments of the form `cronx: ignore=CODE,CODE`, in a file of any kind.

#include <string_view>

namespace cronx {

/// Whether such a comment ends `line`, or is all of the line above it.
[[nodiscard]] bool is_silenced(std::string_view code, std::string_view line,
                               std::string_view above);

}  // namespace cronx
