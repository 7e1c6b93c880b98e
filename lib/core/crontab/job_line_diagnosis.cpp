// Why a line of a crontab is not a job.

#include <fmt/format.h>

#include <algorithm>

#include "core/crontab/daemon.hpp"
#include "core/crontab/job_line.hpp"
#include "core/crontab/job_words.hpp"
#include "core/syntax/diagnosis.hpp"
#include "core/syntax/expression_reader.hpp"
#include "core/text/ascii.hpp"
#include "core/text/words.hpp"

namespace cronx {
namespace {

bool looks_like_program(std::string_view word) {
  const auto letters = std::ranges::count_if(word, is_letter);
  return letters > 0 && (word.find_first_of("/.") < 2 || word.front() == '$') &&
         word.front() != '*' && !is_digit(word.front()) && word.front() != 'H';
}

bool looks_like_last_field(std::string_view word) {
  return is_stray_field(word, false) || !fault_in(fmt::format("* * * * {}", word), {});
}

/// How many of the leading words the writer most likely meant as the schedule.
std::size_t intended_count(std::string_view line, const LeadingWords& leading) {
  std::size_t count = 1;
  for (; count < leading.most && leading.words[count].length > 0; ++count) {
    const std::string_view word = leading.words[count].in(line);
    const bool is_needed = count < leading.fewest;
    if (is_needed && looks_like_program(word)) break;
    if (!is_needed && !looks_like_last_field(word)) break;
  }
  return count;
}

ParseError schedule_error(const Fault& fault, std::string_view line, Span expression,
                          const CrontabOptions& options) {
  // Another dialect is no help with a file that a daemon reads, whatever cronx is told.
  const auto helps = [&](Dialect dialect) {
    return daemon_of(options.expression.dialect) == nullptr &&
           read_job_line(line, {{.dialect = dialect}, options.system}).has_value();
  };
  const ParseError error = diagnose(fault, expression.in(line), options.expression, helps);
  return ParseError{error.what(), line, error.span(),
                    error.fix().empty() ? "" : replaced(line, expression, error.fix())};
}

std::string advice_on_cronie(std::string_view line, const CrontabOptions& options) {
  const bool is_valid =
      read_job_line(line, {{.dialect = Dialect::cronie}, options.system}).has_value();
  return is_valid ? "; it is valid with --dialect cronie" : "";
}

ParseError missing_user_error(std::string_view line, Span word) {
  return ParseError{
      fmt::format("{} is not a user; a system crontab has five fields, a user and a command",
                  in_quotes(word.in(line))),
      line, word,
      is_stray_field(word.in(line), false) ? "" : replaced(line, {word.offset, 0}, "root ")};
}

/// `first` is the word where the command should begin, and `user` is empty if there is none.
ParseError command_error(std::string_view line, Span user, Span first,
                         const CrontabOptions& options) {
  const std::string_view word = first.in(line);
  const Span second = word_from(line, first.end());
  if (word == "-n" && rules_of(options.expression.dialect).has(Feature::job_flags))
    return ParseError{"a command must follow -n", line, second};
  if (word == "-n") {
    return ParseError{
        "-n is cronie's option to mail only failures, and here it would go to the shell" +
            advice_on_cronie(line, options),
        line, first, replaced(line, between(first.offset, second.offset), "")};
  }
  if (user.length > 0 && user.in(line) != "root") return missing_user_error(line, user);
  return ParseError{
      fmt::format("{} is neither part of the schedule nor a command", in_quotes(word)), line,
      first};
}

ParseError first_error(std::string_view line, const CrontabOptions& options) {
  const LeadingWords leading{line, options.system};
  if (leading.words[0].in(line) == "export") {
    return ParseError{"a crontab is not a shell script; set a variable with NAME=value", line,
                      leading.words[0], std::string{line.substr(leading.words[1].offset)}};
  }
  const std::size_t count = intended_count(line, leading);
  const Span expression{0, leading.words[count - 1].end()};
  if (const auto fault = fault_in(expression.in(line), options.expression))
    return schedule_error(*fault, line, expression, options);

  const Span next = leading.words[count];
  if (next.length == 0 || next.in(line).starts_with('#'))
    return ParseError{"the schedule has no command", line, next};
  if (!options.system) return command_error(line, {}, next, options);
  if (!is_user_name(next.in(line))) return missing_user_error(line, next);
  const Span first = leading.words[count + 1];
  if (first.length == 0)
    return ParseError{"a system crontab needs a user and then a command", line, next};
  return command_error(line, next, first, options);
}

/// As first_error(), for a line that may begin with cronie's `-`.
ParseError first_error_with_flag(std::string_view line, const CrontabOptions& options) {
  const bool has_flag = line.size() > 1 && line.front() == '-' &&
                        (is_digit(line[1]) || std::string_view{"*@~"}.contains(line[1]));
  if (!has_flag) return first_error(line, options);
  if (!rules_of(options.expression.dialect).has(Feature::job_flags)) {
    return ParseError{"a leading - keeps a job out of cronie's log, and no other cron reads it" +
                          advice_on_cronie(line, options),
                      line,
                      {0, 1},
                      std::string{line.substr(1)}};
  }
  const ParseError error = first_error(line.substr(1), options);
  return ParseError{error.what(),
                    line,
                    {error.span().offset + 1, error.span().length},
                    error.fix().empty() ? "" : '-' + error.fix()};
}

}  // namespace

ParseError diagnose_job_line(std::string_view line, const CrontabOptions& options) {
  ParseError error = first_error_with_flag(line, options);
  const std::string& fix = error.fix();
  if (fix.empty() || assignment_in(fix) || read_job_line(fix, options)) return error;
  return ParseError{error.what(), line, error.span()};
}

}  // namespace cronx
