// Keeps the manual and the completions in step with the tables of commands and options. It fills in
// the lines between `BEGIN GENERATED name` and `END GENERATED`; the rest of each file is edited
// directly.
//
//   cronx_reference SOURCE_DIR           fails if a file is out of step
//   cronx_reference SOURCE_DIR --write   brings the files up to date

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "commands/commands.hpp"
#include "core/syntax/expression_reader.hpp"
#include "options.hpp"

namespace cronx::cli {
namespace {

using Commands = std::vector<Command>;
/// The text of each generated part of a file, by name.
using Parts = std::map<std::string, std::string>;

std::string replaced(std::string_view text, const std::map<char, std::string_view>& replacements) {
  std::string result;
  for (const char c : text) {
    if (replacements.contains(c)) {
      result += replacements.at(c);
    } else {
      result += c;
    }
  }
  return result;
}

// The manual.

std::string roff(std::string_view text) {
  return replaced(text,
                  {{'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'~', "\\(ti"}, {'"', "\\(dq"}});
}

/// mandoc wants lines of text to be short.
std::string folded(std::string text) {
  constexpr std::size_t width = 79;
  for (std::size_t start = 0; text.size() - start > width; ++start) {
    start = text.rfind(' ', start + width);
    text.at(start) = '\n';
  }
  return text;
}

std::string manual_entry(const Option& option) {
  std::string text = ".TP\n";
  if (option.letter != '\0') text += fmt::format(R"(\fB\-{}\fR, )", option.letter);
  text += fmt::format(R"(\fB\-\-{}\fR)", roff(option.name));
  if (!option.is_switch()) text += fmt::format(R"( \fI{}\fR)", roff(option.value_name));
  return fmt::format("{}\n{}.\n", text, folded(roff(option.full_help())));
}

/// Whether so many commands have the option that the manual describes it once for them all.
bool is_common(const Option& option, const Commands& commands) {
  std::size_t uses = 0;
  for (const Command& command : commands) {
    for (const Option& other : command.options()) {
      if (other.name == option.name && other.help == option.help) ++uses;
    }
  }
  return 2 * uses >= commands.size();
}

std::string manual_options(const Command& command, const Commands& commands) {
  std::string text;
  std::vector<std::string> common;
  for (const Option& option : command.options()) {
    if (is_common(option, commands)) {
      common.push_back(fmt::format(R"(\%\fB\-\-{}\fR)", roff(option.name)));
    } else {
      text += manual_entry(option);
    }
  }
  text += fmt::format(".PP\nCommon options:\n{}.\n.PP\n.RS 4\n.EX\n", fmt::join(common, ",\n"));
  for (const std::string_view example : command.examples) text += roff(example) + '\n';
  return text + ".EE\n.RE\n";
}

Parts manual(const Commands& commands) {
  Parts parts;
  std::set<std::string_view> described;
  for (const Command& command : commands) {
    for (const std::string_view usage : command.usages)
      parts["synopsis"] += fmt::format("\\fBcronx {}\\fR {}\n", command.name, roff(usage));
    parts[fmt::format("{} summary", command.name)] = roff(command.summary) + ".\n";
    parts[fmt::format("{} options", command.name)] = manual_options(command, commands);
    for (const Option& option : command.options()) {
      if (is_common(option, commands) && described.insert(option.name).second)
        parts["common options"] += manual_entry(option);
    }
  }
  return parts;
}

Parts syntax_manual(const Commands& /*commands*/) {
  std::vector<std::string> names;
  for (const Option& option : job_flags()) names.push_back(".BR " + roff(option.name));
  return {{"job options", fmt::format("{} .\n", fmt::join(names, " ,\n"))}};
}

// The completions.

/// How one shell is told to complete each kind of value.
struct Completers {
  std::string_view nothing;
  /// `{}` stands for the option's words.
  std::string_view words;
  std::string_view files;
  std::string_view folders;
  std::string_view commands;
  std::string_view zones;

  [[nodiscard]] std::string for_value_of(const Option& option) const {
    switch (option.kind) {
      case ValueKind::file: return std::string{files};
      case ValueKind::folder: return std::string{folders};
      case ValueKind::command: return std::string{commands};
      case ValueKind::zone: return std::string{zones};
      case ValueKind::text:
      case ValueKind::choice:
      case ValueKind::count: break;
    }
    if (option.words.empty()) return std::string{nothing};
    return fmt::format(fmt::runtime(words), fmt::join(option.words, " "));
  }
};

constexpr Completers bash_completers{.nothing = ":",
                                     .words = "_cronx_offer -W '{}'",
                                     .files = "_filedir",
                                     .folders = "_filedir -d",
                                     .commands = "_cronx_offer -c",
                                     .zones = "_cronx_zones"};
constexpr Completers zsh_completers{.nothing = " ",
                                    .words = "({})",
                                    .files = "_files",
                                    .folders = "_files -/",
                                    .commands = "_cmdstring",
                                    .zones = "_cronx_zones"};
constexpr Completers fish_completers{.nothing = " -x",
                                     .words = " -xa '{}'",
                                     .files = " -rF",
                                     .folders = " -xa '(__fish_complete_directories)'",
                                     .commands = " -xa '(__fish_complete_command)'",
                                     .zones = " -xa '(__cronx_zones)'"};

bool usage_has(const Command& command, std::string_view text) {
  return std::ranges::any_of(command.usages,
                             [&](std::string_view usage) { return usage.contains(text); });
}

bool takes_expression(const Command& command) { return usage_has(command, "EXPR"); }
bool takes_many_files(const Command& command) { return usage_has(command, "PATH..."); }

std::string at_words() {
  std::string text;
  for (const NamedExpression& named : named_expressions) text.append(named.word) += ' ';
  return text + "@reboot @every";
}

/// The branches of a `case` over COMMAND:OPTION. A branch names its commands only where the option
/// takes other values in another command.
std::string bash_values(const Commands& commands) {
  using CommandsByCompleter = std::map<std::string, std::vector<std::string_view>>;
  std::map<std::vector<std::string>, CommandsByCompleter> by_spellings;
  for (const Command& command : commands) {
    for (const Option& option : command.options()) {
      if (option.is_switch()) continue;
      std::vector<std::string> spellings{fmt::format("--{}", option.name)};
      if (option.letter != '\0') spellings.push_back(fmt::format("-{}", option.letter));
      by_spellings[spellings][bash_completers.for_value_of(option)].push_back(command.name);
    }
  }
  std::string branches;
  for (auto& [spellings, completers] : by_spellings) {
    for (auto& [completer, names] : completers) {
      if (completers.size() == 1) names = {"*"};
      std::vector<std::string> patterns;
      for (const std::string_view name : names) {
        for (const std::string& spelling : spellings)
          patterns.push_back(fmt::format("{}:{}", name, spelling));
      }
      branches += fmt::format("    {}) {} ;;\n", fmt::join(patterns, " | "), completer);
    }
  }
  return branches;
}

Parts bash(const Commands& commands) {
  std::vector<std::string_view> names;
  std::string cases;
  for (const Command& command : commands) {
    names.push_back(command.name);
    std::vector<std::string> flags;
    for (const Option& option : command.options())
      flags.push_back(fmt::format("--{}", option.name));
    const std::string actions = fmt::format(" actions='{}'", fmt::join(command.actions, " "));
    cases += fmt::format("    {}){} takes='{}{}{}' flags='{}' ;;\n", command.name,
                         command.actions.empty() ? "" : actions,
                         takes_expression(command) ? "expression" : "",
                         takes_many_files(command) ? " files" : "",
                         command.takes_program ? " program" : "", fmt::join(flags, " "));
  }
  return {{"words", fmt::format("  local commands='{}'\n  local at_words='{}'\n",
                                fmt::join(names, " "), at_words())},
          {"commands", cases},
          {"values", bash_values(commands)}};
}

std::string zsh_quoted(std::string_view text) {
  return replaced(text, {{'\'', "'\\''"}, {'[', "\\["}, {']', "\\]"}});
}

std::string zsh_specification(const Option& option) {
  const bool has_value = !option.is_switch();
  std::string names = fmt::format("--{}{}", option.name, has_value ? "=" : "");
  if (option.letter != '\0')
    names = fmt::format("{{-{}{},{}}}", option.letter, has_value ? "+" : "", names);
  std::string repetition;
  if (option.repeatable) {
    repetition = "'*'";
  } else if (option.letter != '\0') {
    repetition = fmt::format("'(-{} --{})'", option.letter, option.name);
  }
  const std::string value = fmt::format(":{}:{}", replaced(option.value_name, {{':', "\\:"}}),
                                        zsh_completers.for_value_of(option));
  return fmt::format("{}{}'[{}]{}'", repetition, names, zsh_quoted(option.help),
                     has_value ? value : "");
}

Parts zsh(const Commands& commands) {
  Parts parts{{"words", fmt::format("  local -a at_words=({})\n", at_words())}};
  for (const Command& command : commands) {
    parts["commands"] += fmt::format("    '{}:{}'\n", command.name, zsh_quoted(command.summary));
    std::string& text = parts["options"];
    text += fmt::format("    {})\n", command.name);
    if (command.takes_program) text += "      _cronx_program && return\n";
    text += "      specifications=(\n";
    for (const Option& option : command.options())
      text += fmt::format("        {}\n", zsh_specification(option));
    if (!command.actions.empty())
      text += fmt::format("        '1:action:({})' '2:job:_cronx_jobs'\n",
                          fmt::join(command.actions, " "));
    if (takes_expression(command))
      text += fmt::format("        '*: :_cronx_{}'\n",
                          takes_many_files(command) ? "files" : "expression");
    else if (takes_many_files(command))
      text += "        '*:path:_files'\n";
    text += "      ) ;;\n";
  }
  return parts;
}

std::string fish_quoted(std::string_view text) {
  return '\'' + replaced(text, {{'\'', "\\'"}, {'\\', "\\\\"}}) + '\'';
}

std::string fish_specification(const Option& option) {
  const std::string value = fish_completers.for_value_of(option);
  return fmt::format("{}-l {}{} -d {}",
                     option.letter == '\0' ? "" : fmt::format("-s {} ", option.letter), option.name,
                     option.is_switch() ? "" : value, fish_quoted(option.help));
}

Parts fish(const Commands& commands) {
  std::string text;
  std::map<std::string, std::vector<std::string_view>> commands_with;
  for (const Command& command : commands) {
    text += fmt::format("complete -c cronx -n __cronx_needs_command -a {} -d {}\n", command.name,
                        fish_quoted(command.summary));
    for (const Option& option : command.options())
      commands_with[fish_specification(option)].push_back(command.name);
    if (takes_expression(command))
      commands_with[fmt::format("-n 'not __cronx_has_file' -a '{}'", at_words())].push_back(
          command.name);
    if (!command.actions.empty()) {
      commands_with[fmt::format("-a '(__cronx_action_or_job {})'", fmt::join(command.actions, " "))]
          .push_back(command.name);
    }
    if (takes_many_files(command))
      commands_with[takes_expression(command) ? "-n __cronx_has_file -F" : "-F"].push_back(
          command.name);
    if (command.takes_program)
      text += fmt::format("complete -c cronx -n '__cronx_in_program {}' -a '(__cronx_program)'\n",
                          command.name);
  }
  for (const auto& [specification, names] : commands_with)
    text += fmt::format("complete -c cronx -n '__cronx_in {}' {}\n", fmt::join(names, " "),
                        specification);
  return {{"all", text}};
}

// The files.

/// `text`, with each of `parts` between its markers.
std::string filled(const std::string& text, Parts parts) {
  constexpr std::string_view begin = "BEGIN GENERATED ";
  std::istringstream lines{text};
  std::string result;
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with("END GENERATED")) inside = false;
    if (inside) continue;
    result += line + '\n';
    if (const std::size_t marker = line.find(begin); marker != std::string::npos) {
      const auto part = parts.extract(line.substr(marker + begin.size()));
      if (!part) throw std::runtime_error{"nothing is generated for " + line};
      result += part.mapped();
      inside = true;
    }
  }
  if (inside) throw std::runtime_error{"a part has no END GENERATED"};
  if (!parts.empty())
    throw std::runtime_error{fmt::format("add a part {}{}", begin, parts.begin()->first)};
  return result;
}

void keep_in_step(const std::filesystem::path& path, const Parts& parts, bool write) {
  std::ostringstream committed;
  committed << std::ifstream{path}.rdbuf();
  const std::string current = filled(committed.str(), parts);
  if (current == committed.str()) return;
  if (!write)
    throw std::runtime_error{"out of step; run: cmake --build build --target update_reference"};
  if (!(std::ofstream{path} << current << std::flush))
    throw std::runtime_error{"cannot be written"};
}

}  // namespace
}  // namespace cronx::cli

int main(int argc, char** argv) {
  using namespace cronx::cli;
  const bool write = argc == 3 && std::string_view{argv[2]} == "--write";
  if (argc != 2 && !write) {
    std::fputs("usage: cronx_reference SOURCE_DIR [--write]\n", stderr);
    return 2;
  }
  int status = 0;
  for (const auto& [name, generate] : {std::pair{"man/cronx.1", &manual},
                                       {"man/cronx.5", &syntax_manual},
                                       {"completions/cronx.bash", &bash},
                                       {"completions/cronx.zsh", &zsh},
                                       {"completions/cronx.fish", &fish}}) {
    try {
      keep_in_step(std::filesystem::path{argv[1]} / name, generate(all_commands()), write);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s: %s\n", name, error.what());
      status = 1;
    }
  }
  return status;
}
