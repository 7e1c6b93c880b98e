#include "arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "core/text/text.hpp"

namespace cronx::cli {
namespace {

Failure unknown_option(const Command& command, std::string_view word) {
  std::vector<std::string_view> names;
  for (const Option& option : command.options()) names.push_back(option.name);
  word = word.substr(0, word.find('='));  // The value may hold a password.
  std::string_view name = word;
  name.remove_prefix(std::min(name.find_first_not_of('-'), name.size()));
  const auto meant = name == "timezone" || name == "zone" ? "tz" : closest(name, names);
  const std::string advice = meant ? fmt::format("did you mean --{}?", *meant)
                             : command.takes_program
                                 ? "the command to run and its arguments go after --"
                                 : fmt::format("see cronx {} --help", command.name);
  return Failure{fmt::format("{} has no option {}; {}", command.name, printable(word), advice)};
}

void check_values(const Option& option, const std::vector<std::string>& values) {
  if (values.size() > 1 && !option.repeatable && !option.value_name.empty()) {
    throw Failure{fmt::format("--{} is given more than once", option.name)};
  }
  const auto choices = option.choices();
  for (const std::string& value : values) {
    if (choices.empty() || std::find(choices.begin(), choices.end(), value) != choices.end())
      continue;
    const auto meant = closest(value, choices);
    throw Failure{fmt::format("--{} takes one of {}, not \"{}\"{}", option.name,
                              fmt::join(choices, ", "), printable(value),
                              meant ? fmt::format("; did you mean {}?", *meant) : "")};
  }
}

/// CLI11 takes its words in reverse, and would take the word after `--name=` for the value.
std::vector<std::string> words_for_parser(std::span<const std::string> words) {
  std::vector<std::string> result;
  for (const std::string& word : words) {
    if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      result.insert(result.end(), {word.substr(0, word.size() - 1), ""});
    } else {
      result.push_back(word);
    }
  }
  std::reverse(result.begin(), result.end());
  return result;
}

}  // namespace

Arguments::Arguments(const Command& command, std::span<const std::string> words)
    : command_name_(command.name) {
  // CLI11 rewrites some arguments even after --, so it never sees those.
  const auto separator = std::find(words.begin(), words.end(), "--");
  const std::vector<Option> options = command.options();

  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  std::vector<const CLI::Option*> parsed;
  for (const Option& option : options) {
    const std::string names = option.letter == '\0'
                                  ? fmt::format("--{}", option.name)
                                  : fmt::format("-{},--{}", option.letter, option.name);
    parsed.push_back(option.value_name.empty()
                         ? parser.add_flag(names)->disable_flag_override()
                         : parser.add_option(names)->allow_extra_args(false)->multi_option_policy(
                               CLI::MultiOptionPolicy::TakeAll));
  }
  try {
    parser.parse(words_for_parser({words.begin(), separator}));
  } catch (const CLI::Error& error) {
    throw Failure{fmt::format("{}; see cronx {} --help", printable(error.what()), command.name)};
  }

  for (std::size_t i = 0; i < options.size(); ++i) {
    if (parsed[i]->count() == 0) continue;
    check_values(options[i], parsed[i]->results());
    values_[options[i].name] = parsed[i]->results();
  }
  operands_ = parser.remaining();
  for (const std::string& operand : operands_) {
    const bool like_option =
        operand.size() > 1 && operand.starts_with('-') && operand.find(' ') == std::string::npos;
    if (like_option) throw unknown_option(command, operand);
  }
  if (separator != words.end()) {
    auto& destination = command.takes_program ? program_ : operands_;
    destination.insert(destination.end(), separator + 1, words.end());
  }
}

std::span<const std::string> Arguments::values(const Option& option) const {
  const auto found = values_.find(option.name);
  return found == values_.end() ? std::span<const std::string>{} : found->second;
}

std::optional<std::string> Arguments::value(const Option& option) const {
  return has(option) ? std::optional{values(option).back()} : std::nullopt;
}

std::optional<std::int64_t> Arguments::count(const Option& option) const {
  const auto text = value(option);
  if (!text) return std::nullopt;
  const auto number = whole_number(*text);
  if (!number || *number < 0) {
    throw Failure{fmt::format("--{} takes a whole number from 0 to 2^63-1, not \"{}\"", option.name,
                              printable(*text))};
  }
  return number;
}

}  // namespace cronx::cli
