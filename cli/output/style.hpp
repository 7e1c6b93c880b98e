#pragma once

#include <string>
#include <string_view>

#include "arguments.hpp"

namespace cronx::cli {

enum class Tone { bold, dim, red, green, yellow, blue, magenta, cyan };

/// Colour for one stream, or none.
class Style {
public:
  Style() = default;
  /// Follows --color, then NO_COLOR, TERM and whether `descriptor` is a terminal.
  Style(int descriptor, const Arguments& arguments);

  std::string paint(Tone tone, std::string_view text) const;

private:
  bool coloured_ = false;
};

}  // namespace cronx::cli
