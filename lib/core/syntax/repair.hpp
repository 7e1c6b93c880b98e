#pragma once

// Guesses at what a faulty expression was meant to be. They are only ever offered, never acted on.

#include <optional>
#include <string>
#include <string_view>

#include "core/syntax/syntax.hpp"

namespace cronx {

/// A slip of typing or pasting, which explains a fault better than the place where reading stopped.
struct Slip {
  std::string_view message;
  Span span;
  std::string replacement;
};

std::optional<Slip> find_slip(std::string_view text);

/// The whole text mended, if that makes it valid. Otherwise empty.
std::string repair(std::string_view text, const ParseOptions& options);

}  // namespace cronx
