#include "render/wrap.hpp"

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

}  // namespace cronx
