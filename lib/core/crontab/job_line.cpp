#include "core/crontab/job_line.hpp"

#include <algorithm>
#include <array>

#include "core/crontab/job_words.hpp"
#include "core/syntax/expression_reader.hpp"
#include "core/text/ascii.hpp"
#include "core/text/words.hpp"

namespace cronx {
namespace {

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
  const std::string_view value = trim(line.substr(equals + 1));
  return Assignment{name, unquote(value), value};
}

std::optional<JobLine> read_job_line(std::string_view line, const CrontabOptions& options) {
  // cronie's flags turn off its log and its mail, which have no bearing on when or what it runs.
  const bool has_flags = rules_of(options.expression.dialect).has(Feature::job_flags);
  if (has_flags && line.starts_with('-') && skip_blanks(line, 1) == 1) line.remove_prefix(1);
  const LeadingWords leading{line, options.system};
  // The longest valid schedule that leaves a command wins.
  for (std::size_t count = leading.most; count >= leading.fewest; --count) {
    const Span first = leading.words[options.system ? count + 1 : count];
    if (first.length == 0) continue;
    JobLine job{ExpressionReader::blank(), line.substr(0, leading.words[count - 1].end()),
                options.system ? leading.words[count].in(line) : "", line.substr(first.offset)};
    if (has_flags) job.command = without_mail_option(job.command);
    ParseOptions seeded = options.expression;
    if (seeded.seed.empty()) seeded.seed = job.command;
    if (ExpressionReader::read(job.expression, seeded, job.schedule)) continue;

    // A mistyped field must not be run as a command, or taken for a user.
    const bool is_interval = job.schedule.kind() == Schedule::Kind::interval;
    if (options.system && !is_user_name(job.user)) return std::nullopt;
    if (!options.system && is_stray_field(first.in(line), is_interval)) return std::nullopt;
    if (!can_begin_command(job.command)) return std::nullopt;
    return job;
  }
  return std::nullopt;
}

std::string_view uncommented(std::string_view line) {
  while (line.starts_with('#')) line = trim(line.substr(1));
  return line;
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

}  // namespace cronx
