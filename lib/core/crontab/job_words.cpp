#include "core/crontab/job_words.hpp"

#include <algorithm>

#include "core/syntax/expression_reader.hpp"
#include "core/text/ascii.hpp"
#include "core/text/words.hpp"
#include "core/time/names.hpp"

namespace cronx {
namespace {

/// Words that commands often begin with, and that no account is named. Programs such as git, node
/// and mysql are left out, because they have accounts of their own.
constexpr auto common_programs = std::to_array<std::string_view>(
    {"bash",    "bundle", "cat",       "cd",        "chmod",   "chown",     "command", "cp",
     "curl",    "date",   "echo",      "env",       "eval",    "exec",      "export",  "find",
     "flock",   "for",    "gzip",      "if",        "ionice",  "java",      "kill",    "killall",
     "ln",      "logger", "logrotate", "mkdir",     "mv",      "mysqldump", "nice",    "nohup",
     "npm",     "perl",   "pg_dump",   "php",       "pkill",   "printf",    "python",  "python2",
     "python3", "rm",     "ruby",      "run-parts", "set",     "sh",        "sleep",   "source",
     "su",      "sudo",   "systemctl", "tar",       "timeout", "touch",     "umask",   "wget",
     "while",   "zsh"});

bool begins_with_weekday(std::string_view word) {
  return std::ranges::any_of(weekday_names, [word](std::string_view name) {
    return equal_ignoring_case(word.substr(0, 3), name.substr(0, 3));
  });
}

}  // namespace

LeadingWords::LeadingWords(std::string_view line, bool system) {
  Span word = word_from(line, 0);
  if (zone_in_prefix(word.in(line))) word = word_from(line, word.end());
  for (Span& slot : words) {
    slot = word;
    word = word_from(line, word.end());
  }
  const std::string_view first = words[0].in(line);
  if (first.starts_with('@')) {
    fewest = most = equal_ignoring_case(first, "@every") ? 2 : 1;
  } else if (equal_ignoring_case(first.substr(0, 5), "cron(")) {
    fewest = most = 6;
  } else if (system) {
    most = 5;
  }
}

bool is_stray_field(std::string_view word, bool after_interval) {
  if (word.empty()) return false;
  const auto only = [word](std::string_view characters) {
    return word.find_first_not_of(characters) == std::string_view::npos;
  };
  if (only("0123456789*,-/#?")) return true;
  if (is_digit(word.front()) && only(after_interval ? "0123456789dhms" : "0123456789,-#L"))
    return true;
  const bool one_item =
      word.size() == 3 || (word.size() > 3 && std::string_view{",-/#"}.contains(word[3]));
  return one_item && begins_with_weekday(word) && word == uppered(word);
}

bool is_user_name(std::string_view word) {
  return !word.empty() && !std::string_view{".-$~#"}.contains(word.front()) &&
         !is_stray_field(word, false) &&
         word.find_first_of("/*=\"'`[({<>|&;:,") == std::string_view::npos &&
         !std::ranges::contains(common_programs, word);
}

bool can_begin_command(std::string_view text) {
  return !text.empty() &&
         (!std::string_view{"-&|;"}.contains(text.front()) || text.starts_with("&>"));
}

std::string_view without_mail_option(std::string_view command) {
  const Span first = word_from(command, 0);
  return first.in(command) == "-n" ? command.substr(skip_blanks(command, first.end())) : command;
}

}  // namespace cronx
