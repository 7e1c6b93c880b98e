#include "core/crontab/job_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/syntax/diagnosis.hpp"
#include "core/syntax/expression_reader.hpp"
#include "core/text/ascii.hpp"
#include "core/text/words.hpp"
#include "core/time/names.hpp"

namespace cronx {
namespace {

constexpr std::size_t most_fields = 7;

/// The first words of a line, after any zone prefix. Missing ones are empty.
struct LeadingWords {
  std::array<Span, most_fields + 2> words;
  /// The least and the greatest number of them that the schedule can have.
  std::size_t fewest = 5;
  std::size_t most = most_fields;

  LeadingWords(std::string_view line, bool system) {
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
};

bool begins_with_weekday(std::string_view word) {
  return std::ranges::any_of(weekday_names, [word](std::string_view name) {
    return equal_ignoring_case(word.substr(0, 3), name.substr(0, 3));
  });
}

/// Whether a word is one more field, right or wrong, and not a program's name: `8`, `9L`,
/// `MON-FRY`, `30m`.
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
  return !word.empty() && word.front() != '.' && !is_stray_field(word, false) &&
         word.find_first_of("/*=\"'`[(") == std::string_view::npos;
}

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

/// Whether what follows a schedule in a comment describes the schedule or the columns, as in
/// `@daily is too seldom` and `* * * * * user-name command to be executed`.
bool is_description(std::string_view command) {
  constexpr std::array<std::string_view, 10> sentence_words{
      "is", "was", "means", "runs", "fires", "would", "=", "-", "->", "=>"};
  constexpr std::array<std::string_view, 3> user_headings{"user", "user-name", "username"};
  if (command.ends_with("* * *") || (command.starts_with('<') && command.ends_with('>')))
    return true;

  const std::string text = lowered(command);
  Span word = word_from(text, 0);
  if (std::ranges::contains(sentence_words, word.in(text))) return true;
  if (std::ranges::contains(user_headings, word.in(text))) word = word_from(text, word.end());
  // `command` is also a shell's built-in, but no program is called `to`.
  const std::string_view next = word_from(text, word.end()).in(text);
  return word.in(text) == "command" && (next.empty() || next == "to");
}

/// Whether a line is five numeric fields, right or wrong, and then something with a letter in it.
bool has_shape_of_job(std::string_view line) {
  constexpr std::size_t fields = 5;
  const LeadingWords leading{line, true};
  const auto is_field = [line](Span word) { return is_stray_field(word.in(line), false); };
  if (!std::all_of(leading.words.begin(), leading.words.begin() + fields, is_field)) return false;
  const std::size_t end = leading.words[fields - 1].end();
  const std::string_view command = trim(line.substr(end));
  return line.substr(0, end).contains('*') && std::ranges::any_of(line.substr(0, end), is_digit) &&
         std::ranges::any_of(command, is_letter) && !is_description(command);
}

}  // namespace

std::optional<Assignment> assignment_in(std::string_view line) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos || line.starts_with('@')) return std::nullopt;
  const std::string_view name = unquote(trim_end(line.substr(0, equals)));
  if (name.empty() || word_from(name, 0).length != name.size()) return std::nullopt;

  const Span first = word_from(line, 0);
  const std::string_view second = word_from(line, first.end()).in(line);
  const bool prefixes_a_schedule = !zone_in_prefix(first.in(line)).value_or("").empty() &&
                                   !second.empty() && !second.starts_with('#');
  if (prefixes_a_schedule) return std::nullopt;
  return Assignment{name, unquote(trim(line.substr(equals + 1)))};
}

std::optional<JobLine> read_job_line(std::string_view line, const CrontabOptions& options) {
  const LeadingWords leading{line, options.system};
  // The longest valid schedule that leaves a command wins.
  for (std::size_t count = leading.most; count >= leading.fewest; --count) {
    const Span first = leading.words[options.system ? count + 1 : count];
    if (first.length == 0) continue;
    JobLine job{ExpressionReader::blank(), line.substr(0, leading.words[count - 1].end()),
                options.system ? leading.words[count].in(line) : "", line.substr(first.offset)};
    ParseOptions seeded = options.expression;
    if (seeded.seed.empty()) seeded.seed = job.command;
    if (ExpressionReader::read(job.expression, seeded, job.schedule)) continue;

    // A mistyped field must not be run as a command, or taken for a user.
    const bool is_interval = job.schedule.kind() == Schedule::Kind::interval;
    if (options.system && !is_user_name(job.user)) return std::nullopt;
    if (!options.system && is_stray_field(first.in(line), is_interval)) return std::nullopt;
    return job;
  }
  return std::nullopt;
}

bool is_disabled_job(std::string_view text, const CrontabOptions& options) {
  if (text.empty()) return false;
  // A job is often commented out because it is refused, so it need not be valid in this file.
  for (const CrontabOptions& reading : {options, CrontabOptions{}}) {
    if (const auto job = read_job_line(text, reading))
      return !is_description(trim(text.substr(job->expression.size())));
  }
  return has_shape_of_job(text);
}

ParseError diagnose_job_line(std::string_view line, const CrontabOptions& options) {
  const LeadingWords leading{line, options.system};
  if (leading.words[0].in(line) == "export") {
    return ParseError{"a crontab is not a shell script; set a variable with NAME=value", line,
                      leading.words[0], std::string{line.substr(leading.words[1].offset)}};
  }
  const std::size_t count = intended_count(line, leading);
  const Span expression{0, leading.words[count - 1].end()};
  if (const auto fault = fault_in(expression.in(line), options.expression)) {
    const ParseError error = diagnose(*fault, expression.in(line), options.expression);
    return ParseError{error.what(), line, error.span(),
                      error.fix().empty() ? "" : replaced(line, expression, error.fix())};
  }

  const Span next = leading.words[count];
  const std::string_view word = next.in(line);
  if (word.empty() || word.starts_with('#'))
    return ParseError{"the schedule has no command", line, next};
  if (!options.system) {
    return ParseError{
        fmt::format("{} is neither part of the schedule nor a command", in_quotes(word)), line,
        next};
  }
  if (is_user_name(word))
    return ParseError{"a system crontab needs a user and then a command", line, next};
  return ParseError{
      fmt::format("{} is not a user; a system crontab has five fields, a user and a command",
                  in_quotes(word)),
      line, next, is_stray_field(word, false) ? "" : replaced(line, {next.offset, 0}, "root ")};
}

}  // namespace cronx
