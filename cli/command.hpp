#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "render/failure.hpp"

namespace cronx::cli {

/// The one definition of a flag: parsing, help, the manual and the completions all come from it.
struct Option {
  std::string_view name;
  /// Such as `FILE`, or a choice: `a|b|c`, `DIALECT`, `TARGET` or `CODE`. Empty for a switch.
  std::string_view value_name;
  std::string_view help;
  char letter = '\0';
  bool repeatable = false;

  /// The only values that it takes. Empty if it takes any.
  std::vector<std::string_view> choices() const;
  /// The help, with the dialects that `value_name` stands for.
  std::string full_help() const;
};

struct OptionGroup {
  std::string_view title;
  std::vector<Option> options;
};

class Arguments;

struct Command {
  std::string_view name;
  std::string_view summary;
  /// What follows the name in a usage line, such as `[EXPR] [options]`.
  std::vector<std::string_view> usages;
  std::vector<OptionGroup> groups;
  /// Whole command lines.
  std::vector<std::string_view> examples;
  /// Returns the exit status.
  int (*run)(const Arguments&);
  /// Whether what follows `--` is a program to start, and not more operands.
  bool takes_program = false;

  /// Those of every group.
  std::vector<Option> options() const;
};

}  // namespace cronx::cli
