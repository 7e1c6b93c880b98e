#pragma once

// The one definition of each command and flag. Parsing, help, the manual and the completions all
// come from these tables.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/name_list.hpp"
#include "render/failure.hpp"

namespace cronx::cli {

/// What an option's value is, which decides how it is checked and what a shell offers for it.
enum class ValueKind : std::uint8_t {
  text,    ///< Anything. The option's `words`, if it has any, are suggestions.
  choice,  ///< One of the option's `words`.
  count,   ///< A decimal number, 0 or more.
  file,
  folder,
  command,
  zone,
};

struct Option {
  std::string_view name;
  /// What help shows for the value, such as `FILE` or `run|skip`. Empty for a switch.
  std::string_view value_name;
  std::string_view help;
  char letter = '\0';
  ValueKind kind = ValueKind::text;
  std::span<const std::string_view> words{};
  /// For a choice with too many words to spell out in `value_name`.
  bool help_lists_words = false;
  bool repeatable = false;
  bool required = false;
  /// An option of the same command that cannot be given with this one.
  const Option* excludes = nullptr;

  [[nodiscard]] constexpr bool is_switch() const { return value_name.empty(); }
  /// The help, followed by the words if it lists them.
  [[nodiscard]] std::string full_help() const;
};

/// An option that takes one of the names in a NameTable.
template <const auto& Table>
constexpr Option choice_option(std::string_view name, std::string_view help) {
  return {.name = name,
          .value_name = alternatives_in<Table>(),
          .help = help,
          .kind = ValueKind::choice,
          .words = names_in<Table>};
}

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
  /// The words that may come first, each followed by the name of a runner's job.
  std::span<const std::string_view> actions{};

  /// Those of every group.
  [[nodiscard]] std::vector<Option> options() const;
};

}  // namespace cronx::cli
