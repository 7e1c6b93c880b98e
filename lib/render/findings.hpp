#pragma once

// Errors and warnings as text. None of these ends with a newline.

#include <span>
#include <string>
#include <string_view>

#include <cronx/finding.hpp>

#include "render/style.hpp"

namespace cronx {

/// `file:line:column: severity: message [code]`. With an empty `file`, from the severity on.
[[nodiscard]] std::string headline(const Finding& finding, std::string_view file,
                                   const Style& style);

/// The headline, the line with a caret under the place, and the fix.
[[nodiscard]] std::string in_full(const Finding& finding, std::string_view file,
                                  const Style& style);

/// The message, the text with a caret under the place, and the fix.
[[nodiscard]] std::string in_full(const ParseError& error, const Style& style);

/// The first few errors of a file that cannot be used, in full or as headlines.
[[nodiscard]] std::string error_summary(std::span<const Finding> errors, std::string_view file,
                                        bool quotes_lines);

}  // namespace cronx
