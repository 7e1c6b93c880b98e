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
