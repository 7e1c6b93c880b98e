#include "arguments.hpp"

#include <utility>

#include "core/text/text.hpp"

namespace cronx::cli {

Arguments::Arguments(std::string_view command_name, Values values,
                     std::vector<std::string> operands, std::vector<std::string> program)
    : command_name_(command_name),
      values_(std::move(values)),
      operands_(std::move(operands)),
      program_(std::move(program)) {}

std::span<const std::string> Arguments::values(const Option& option) const {
  const auto found = values_.find(option.name);
  if (found == values_.end()) return {};
  return found->second;
}

std::optional<std::string> Arguments::value(const Option& option) const {
  if (!has(option)) return std::nullopt;
  return values(option).back();
}

std::optional<std::int64_t> Arguments::count(const Option& option) const {
  if (!has(option)) return std::nullopt;
  return whole_number(values(option).back());
}

}  // namespace cronx::cli
