#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"

namespace cronx::cli {

/// The words that follow a command's name, sorted into options, operands and a program.
class Arguments {
public:
  /// Throws Failure.
  Arguments(const Command& command, std::span<const std::string> words);

  std::string_view command_name() const { return command_name_; }
  bool has(const Option& option) const { return values_.contains(option.name); }
  std::optional<std::string> value(const Option& option) const;
  /// Every value of a repeatable option.
  std::span<const std::string> values(const Option& option) const;
  /// A value that must be a decimal number, 0 or more. Throws Failure.
  std::optional<std::int64_t> count(const Option& option) const;
  /// The value of an option whose choices are in the order of `Enum`.
  template <typename Enum>
  std::optional<Enum> choice(const Option& option) const {
    if (!has(option)) return std::nullopt;
    const auto choices = option.choices();
    return static_cast<Enum>(std::ranges::find(choices, values(option).back()) - choices.begin());
  }

  const std::vector<std::string>& operands() const { return operands_; }
  /// What follows `--`, untouched.
  const std::vector<std::string>& program() const { return program_; }

private:
  std::string_view command_name_;
  std::map<std::string_view, std::vector<std::string>> values_;
  std::vector<std::string> operands_;
  std::vector<std::string> program_;
};

}  // namespace cronx::cli
