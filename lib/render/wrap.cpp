#include "render/wrap.hpp"

#include "core/text/text.hpp"

namespace cronx {

std::string wrapped(std::string_view text, std::size_t indent) {
  constexpr std::size_t screen_width = 80;
  const std::size_t width = screen_width - indent;
  std::string result;
  while (text.size() > width) {
    const std::size_t space = text.rfind(' ', width);
    if (space == std::string_view::npos) break;
    result.append(text.substr(0, space)).append(1, '\n').append(indent, ' ');
    text.remove_prefix(space + 1);
  }
  return result.append(text);
}

std::string shortened(std::string_view text, std::size_t width) {
  constexpr std::string_view dots = "...";
  std::string safe = printable(text);
  if (character_count(safe) <= width) return safe;
  safe.resize(ByteOffsets{safe}.of_character(width - dots.size()));
  return safe.append(dots);
}

}  // namespace cronx
