#include "command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cronx::cli {

std::string Option::full_help() const {
  if (!help_lists_words) return std::string{help};
  return fmt::format("{}: {}", help, fmt::join(words, ", "));
}

std::vector<Option> Command::options() const {
  std::vector<Option> all;
  for (const OptionGroup& group : groups) all.append_range(group.options);
  return all;
}

}  // namespace cronx::cli
