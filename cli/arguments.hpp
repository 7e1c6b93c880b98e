#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "core/text/name_table.hpp"

namespace cronx::cli {

/// The words that follow a command's name, sorted into options, operands and a program. The parser
/// has checked each value against its Option.
class Arguments {
public:
  /// The values of the options that were given, by name.
  using Values = std::map<std::string_view, std::vector<std::string>>;

  Arguments() = default;
  Arguments(std::string_view command_name, Values values, std::vector<std::string> operands,
            std::vector<std::string> program);

  [[nodiscard]] std::string_view command_name() const { return command_name_; }
  [[nodiscard]] bool has(const Option& option) const { return values_.contains(option.name); }
  [[nodiscard]] std::optional<std::string> value(const Option& option) const;
  /// Every value of a repeatable option.
  [[nodiscard]] std::span<const std::string> values(const Option& option) const;
  /// The value of an option of ValueKind::count.
  [[nodiscard]] std::optional<std::int64_t> count(const Option& option) const;
  /// The value of an option that choice_option() made from `table`.
  template <typename Enum, std::size_t Size>
  [[nodiscard]] std::optional<Enum> choice(const Option& option,
                                           const NameTable<Enum, Size>& table) const {
    if (!has(option)) return std::nullopt;
    return table.value_of(values(option).back());
  }

  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }
  /// What follows `--`, untouched.
  [[nodiscard]] const std::vector<std::string>& program() const { return program_; }

private:
  std::string_view command_name_;
  Values values_;
  std::vector<std::string> operands_;
  std::vector<std::string> program_;
};

}  // namespace cronx::cli
