#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <cronx/error.hpp>

namespace cronx::scan {

/// What a file gives for a setting, in any format.
struct Value {
  /// A literal with its escapes read, or else the source of whatever computes the value.
  std::string text;
  /// Where it stands in the file. For a literal, that is inside its quotes.
  Span place{};
  bool is_literal = true;
  /// Whether it is a YAML scalar with no quotes.
  bool is_bare = false;
};

/// Why a file, or the rest of it, cannot be parsed.
struct FormatError {
  std::string message;
  std::size_t offset = 0;
};

}  // namespace cronx::scan
