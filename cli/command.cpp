#include "command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cronx/dialect.hpp>
#include <cronx/finding.hpp>

#include "core/text/text.hpp"

namespace cronx::cli {

std::vector<std::string_view> Option::choices() const {
  if (value_name == "CODE") return {finding_codes.begin(), finding_codes.end()};
  std::vector<std::string_view> names;
  if (value_name == "DIALECT" || value_name == "TARGET")
    names.assign(dialect_names.begin(), dialect_names.end());
  if (value_name == "TARGET") names.emplace_back("systemd");
  return value_name.find('|') == std::string_view::npos ? names : split(value_name, '|');
}

std::string Option::full_help() const {
  if (value_name != "DIALECT" && value_name != "TARGET") return std::string{help};
  return fmt::format("{}: {}", help, fmt::join(choices(), ", "));
}

std::vector<Option> Command::options() const {
  std::vector<Option> all;
  for (const OptionGroup& group : groups)
    all.insert(all.end(), group.options.begin(), group.options.end());
  return all;
}

}  // namespace cronx::cli
