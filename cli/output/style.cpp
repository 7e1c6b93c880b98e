#include "output/style.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "options.hpp"

namespace cronx::cli {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Style::Style(int descriptor, const Arguments& arguments) {
  const std::string when = arguments.value(color_option).value_or("auto");
  coloured_ = when == "always" || (when == "auto" && variable("NO_COLOR").empty() &&
                                   variable("TERM") != "dumb" && isatty(descriptor) != 0);
}

std::string Style::paint(Tone tone, std::string_view text) const {
  constexpr std::array codes{1, 2, 31, 32, 33, 34, 35, 36};
  if (!coloured_ || text.empty()) return std::string{text};
  return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(tone)], text);
}

}  // namespace cronx::cli
