#include "core/check/daemon_reading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/check/job.hpp"
#include "core/crontab/command.hpp"
#include "core/syntax/dialect_rules.hpp"
#include "core/text/words.hpp"

namespace cronx {
namespace {

Span whole(const Line& line) { return span_of(trim(line.text), line.text); }
Span end_of(const Line& line) { return {line.text.size(), 0}; }

bool is_quote(char c) { return c == '"' || c == '\''; }

std::string with_plain_spaces(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t blank = blank_at(text, at);
    plain += blank > 1 ? ' ' : text[at];
    at += std::max<std::size_t>(blank, 1);
  }
  return plain;
}

}  // namespace

void DaemonReading::read_comment_or_blank(const Line& line) {
  comment_bytes_ += line.text.size() + 1;
  if (daemon_.skips_short_lines) return;
  const std::size_t hash_sign = line.text.find('#');
  check_start(line, std::min(hash_sign, line.text.size()));
  if (hash_sign == std::string_view::npos) check_ending(line);
}

void DaemonReading::read_variable(const Line& line, const Assignment& variable) {
  ++variables_;
  check_size(line);
  check_start(line, span_of(variable.written_value, line.text).offset);
  if (daemon_.has_fixed_variables) {
    check_fixed_variable(line, variable);
    return;
  }
  // Otherwise a carriage return is dropped with the blanks after the value.
  check_quotes(line, variable);
  if (trim(line.text).size() > daemon_.longest_variable) {
    report(line, whole(line), "too-long",
           fmt::format("{{}} reads only the first {} bytes of a variable's line",
                       daemon_.longest_variable));
  }
}

void DaemonReading::read_job(const Line& line, const Job& job) {
  ++jobs_;
  check_size(line);
  const Span command = command_span(job, line);
  check_start(line, command.offset);
  check_ending(line);

  const Span user = word_from(line.text, expression_span(job, line).end());
  if (system_ && !daemon_.has_system_crontabs) {
    report(line, user, "user-column",
           "{} has no system crontabs, and takes this user for the command; put the job in that "
           "user's crontab");
  }
  // The daemon counts all blanks but the one that ends the user's name.
  const std::size_t length = line.text.size() - (system_ ? user.end() + 1 : command.offset);
  if (length > daemon_.longest_command) {
    report(line, command, "too-long",
           fmt::format("{{}} drops the whole file for a command of over {} bytes, and this has {}; "
                       "move it to a script",
                       daemon_.longest_command, length));
  }
  // After an @ word, busybox takes the command from a copy that still has its comment.
  if (!rules_of(daemon_.dialect).has(Feature::comment_anywhere) || job.expression.starts_with('@'))
    return;
  if (const auto at = job.command.starts_with('#') ? 0 : hash_sign_in_use(job.command)) {
    report(line, {command.offset + *at, 1}, "syntax",
           "{} ends the line at any #, even in quotes; move the command to a script");
  }
}

void DaemonReading::finish(std::string_view text, const CrontabOptions& options) {
  if (rules_of(daemon_.dialect).has(Feature::continued_lines)) check_continued_lines(text, options);
  if (!daemon_.needs_final_newline || text.ends_with('\n')) return;
  Line last{};
  for (Lines lines{text}; const auto line = lines.next();) last = *line;
  if (!is_active(trim(last.text))) return;
  report(last, end_of(last), "final-newline",
         daemon_.drops_whole_file
             ? "{} drops the whole file if its last line has no newline; add one"
             : "{} drops a last line that has no newline; add one");
}

void DaemonReading::check_start(const Line& line, std::size_t length) {
  if (line.has_byte_order_mark) {
    report(line, {}, "syntax",
           "{} does not skip a byte-order mark; save the file as UTF-8 without one");
  }
  const std::string_view start = line.text.substr(0, length);
  const std::size_t at = std::min(start.find(no_break_space), start.find(narrow_no_break_space));
  if (at == std::string_view::npos) return;
  report(line, {at, blank_at(line.text, at)}, "syntax",
         "{} does not take a no-break space for a space",
         with_plain_spaces(start).append(line.text.substr(length)));
}

void DaemonReading::check_ending(const Line& line) {
  if (!line.has_carriage_return || std::exchange(has_reported_ending_, true)) return;
  report(line, end_of(line), "crlf",
         "{} takes a carriage return as part of the line; save the file with LF line endings");
}

void DaemonReading::check_size(const Line& line) {
  const std::size_t comment_bytes = std::exchange(comment_bytes_, 0);
  if (will_run_ && !system_ && jobs_ + variables_ - 1 == daemon_.most_unprivileged_entries) {
    findings_.push_back(finding_at(
        line, whole(line), Severity::warning, "too-long",
        fmt::format(
            "{} stops reading here, after {} jobs and variables, unless this is root's crontab",
            daemon_.name, daemon_.most_unprivileged_entries)));
  }
  const auto check = [&](std::size_t count, std::size_t most, std::string_view things) {
    if (count <= most || std::exchange(has_reported_size_, true)) return;
    report(line, whole(line), "too-long",
           fmt::format("this is past the limit of {{}}, which is {} {}", most, things));
  };
  check(line.number, system_ ? daemon_.last_system_line : daemon_.last_user_line, "lines");
  if (system_) return;
  check(jobs_, daemon_.most_user_jobs, "jobs");
  check(variables_, daemon_.most_user_variables, "variables");
  check(comment_bytes, daemon_.longest_user_comments, "bytes of comments in a row");
}

void DaemonReading::check_quotes(const Line& line, const Assignment& variable) {
  const std::string_view value = variable.written_value;
  const Span span = span_of(value, line.text);
  if (value.empty() && daemon_.needs_value) {
    report(line, span, "syntax",
           "before Debian 13, {} drops the whole file for an empty value that has no quotes",
           fmt::format("{}\"\"", trim_end(line.text)));
  } else if (is_quote(variable.name.front())) {
    report(line, span_of(variable.name, line.text), "syntax",
           "{} takes this line for a bad job, since the quote is not closed");
  } else if (!value.empty() && is_quote(value.front()) &&
             value.find(value.front(), 1) != value.size() - 1) {
    report(line, span, "syntax",
           "{} takes this line for a bad job, since a value that begins with a quote must end "
           "where that closes");
  }
}

void DaemonReading::check_fixed_variable(const Line& line, const Assignment& variable) {
  constexpr std::array<std::string_view, 3> known{"MAILTO", "PATH", "SHELL"};
  if (!std::ranges::contains(known, variable.name)) {
    report(line, span_of(variable.name, line.text), "ignored-variable",
           "{} sets only MAILTO, PATH and SHELL, and ignores this line");
    return;
  }
  // The value is what follows the = up to a blank or a #, and only a comment may come after it.
  const std::string_view content = trim(line.text);
  const std::string_view word = content.substr(0, content.find_first_of(" \t#"));
  const std::string_view rest = content.substr(word.size());
  if (rest.empty()) check_ending(line);
  const std::string start = fmt::format("{}=", variable.name);
  const bool has_only_comment =
      rest.empty() || (!rest.starts_with('#') && trim(rest).starts_with('#'));
  if (word.starts_with(start) && has_only_comment &&
      std::ranges::none_of(word.substr(start.size(), 1), is_quote))
    return;
  const bool can_be_written = variable.value.find_first_of(" \t#\"'") == std::string_view::npos;
  report(line, whole(line), "syntax",
         "{} takes a variable only as one word, with no quotes, blanks or #",
         can_be_written ? start + std::string{variable.value} : "");
}

void DaemonReading::check_continued_lines(std::string_view text, const CrontabOptions& options) {
  Line before{};
  for (Lines lines{text}; const auto line = lines.next(); before = *line) {
    if (!before.text.ends_with('\\') || before.has_carriage_return) continue;
    const std::string_view content = trim(line->text);
    if (!is_active(content)) continue;
    // The rest of a command is no loss, even if its job is commented out.
    const std::string_view above = trim(before.text);
    const bool may_continue = is_active(above) || is_disabled_job(uncommented(above), options);
    if (!may_continue || is_disabled_job(content, options)) {
      report(before, {before.text.size() - 1, 1}, "syntax",
             "{} joins the next line to this one, because of the backslash, and so loses it");
    }
  }
}

void DaemonReading::report(const Line& line, Span span, std::string_view code,
                           std::string_view message, std::string fix) {
  const bool keeps_code = will_run_ || code == "crlf" || code == "final-newline";
  findings_.push_back(finding_at(line, span, will_run_ ? Severity::error : Severity::note,
                                 keeps_code ? code : "not-portable",
                                 fmt::format(fmt::runtime(message), daemon_.name), std::move(fix)));
}

}  // namespace cronx
