#include "system/secrets.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <vector>

#include "system/linux/proc_files.hpp"

namespace cronx::sys {
namespace {

/// Writes stars over the part of `url` between its scheme and `end`.
void hide_in_arguments(std::string_view url, std::size_t end) {
  const std::size_t scheme_end = url.find("://");
  if (scheme_end == std::string_view::npos || end == std::string_view::npos) return;
  const std::size_t begin = scheme_end + 3;
  if (end <= begin) return;

  const std::span<char> arguments = own_arguments();
  const std::string_view text{arguments};
  for (std::size_t at = text.find(url); at != std::string_view::npos; at = text.find(url, at + 1)) {
    std::ranges::fill(arguments.subspan(at + begin, end - begin), '*');
  }
}

}  // namespace

std::optional<std::string> take_variable(const char* name) {
  const char* const current = std::getenv(name);
  if (current == nullptr) return std::nullopt;
  std::string value = current;

  // A parent can pass the same name more than once.
  const std::string prefix = std::string{name} + '=';
  std::vector<std::span<char>> settings;
  for (char** setting = environ; *setting != nullptr; ++setting) {
    const std::string_view text = *setting;
    if (text.starts_with(prefix)) settings.emplace_back(*setting, text.size());
  }
  unsetenv(name);
  for (const std::span<char> setting : settings) std::ranges::fill(setting, '\0');
  return value;
}

void hide_credentials_in_arguments(std::string_view url) { hide_in_arguments(url, url.rfind('@')); }

void hide_url_in_arguments(std::string_view url) { hide_in_arguments(url, url.size()); }

}  // namespace cronx::sys
