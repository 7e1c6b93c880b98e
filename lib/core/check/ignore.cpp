#include "core/check/ignore.hpp"

#include <algorithm>

#include "core/text/text.hpp"
#include "core/text/words.hpp"

namespace cronx {
namespace {

bool comment_ignores(std::string_view text, std::string_view code) {
  constexpr std::string_view setting = "ignore=";
  for (std::size_t at = text.find("cronx:");
       (at = text.find(setting, at)) != std::string_view::npos;) {
    at += setting.size();
    const std::string_view codes = text.substr(at, text.find_first_of(" \t*", at) - at);
    if (std::ranges::contains(split(unquote(codes), ','), code)) return true;
  }
  return false;
}

}  // namespace

bool is_silenced(std::string_view code, std::string_view line, std::string_view above) {
  // A comment that ends the line above is about that line.
  above = trim(above);
  const bool is_comment = above.starts_with("--") ||
                          (!above.empty() && std::string_view{"#/;"}.contains(above.front()));
  return comment_ignores(line, code) || (is_comment && comment_ignores(above, code));
}

}  // namespace cronx
