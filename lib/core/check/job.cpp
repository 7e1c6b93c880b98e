#include "core/check/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/crontab/daemon.hpp"
#include "core/crontab/job_line.hpp"
#include "core/syntax/expression_reader.hpp"
#include "core/syntax/repair.hpp"
#include "core/text/ascii.hpp"
#include "core/text/words.hpp"

namespace cronx {
namespace {

/// Common accounts that are not also the names of programs.
constexpr auto well_known_users = std::to_array<std::string_view>(
    {"root", "www-data", "nobody", "apache", "www", "ubuntu", "ec2-user", "admin", "pi"});

class JobChecker {
public:
  JobChecker(const Job& job, const Line& line, std::vector<Finding>& findings)
      : job_(job),
        line_(line),
        findings_(findings),
        expression_(expression_span(job, line)),
        command_(command_span(job, line)),
        first_word_(word_from(line.text, command_.offset)) {}

  void check_percent() const {
    if (rules_of(job_.schedule.dialect()).has(Feature::literal_percent) ||
        !job_.command.contains('%'))
      return;
    std::optional<std::size_t> first;
    std::string fix{line_.text.substr(0, command_.offset)};
    bool escaped = false;
    for (const char c : job_.command) {
      if (c == '%' && !escaped) {
        first = first.value_or(fix.size());
        fix += '\\';
      }
      escaped = c == '\\' && !escaped;
      fix += c;
    }
    if (!first) return;
    report(
        "percent", {*first, 1},
        "cron ends the command at %, and sends the rest to its input; write \\% for a percent sign",
        fix);
  }

  void check_user_column() const {
    const Span rest = word_from(line_.text, first_word_.end());
    const std::string_view word = first_word_.in(line_.text);
    if (rest.length == 0 || !std::ranges::contains(well_known_users, word)) return;
    const Daemon* const daemon = daemon_of(job_.schedule.dialect());
    const bool has_system_form =
        (daemon == nullptr || daemon->has_system_crontabs) &&
        read_job_line(trim(line_.text), {{.dialect = job_.schedule.dialect()}, true});
    report("user-column", first_word_,
           fmt::format("this runs a program called {}, since only a system crontab has a user "
                       "column; drop it{}",
                       word, has_system_form ? ", or use --system" : ""),
           replaced(line_.text, between(first_word_.offset, rest.offset), ""));
  }

  void check_sixth_field() const {
    const std::size_t last_blank = job_.expression.find_last_of(" \t");
    if (last_blank == std::string::npos || job_.schedule.kind() != Schedule::Kind::fields) return;
    check_command_read_as_field(last_blank);
    check_field_read_as_command();
  }

private:
  /// As in `0 0 * * * sat`, where `sat` may be a program.
  void check_command_read_as_field(std::size_t last_blank) const {
    const ParseOptions options{.dialect = job_.schedule.dialect()};
    const Span last_field = between(expression_.offset + last_blank + 1, expression_.end());
    const std::string_view written = last_field.in(line_.text);
    if (written != uppered(written) && written == lowered(written) &&
        !fault_in(job_.expression.substr(0, last_blank), options)) {
      report(
          "six-fields", last_field,
          fmt::format(
              "{0} is read as a sixth field, where system cron would run it; the fix makes it the "
              "command, and {1} would confirm it as a field",
              written, uppered(written)),
          replaced(line_.text, {last_field.offset, 0}, "exec "));
    }
  }

  /// As in `0 0 9 * * MOM backup`.
  void check_field_read_as_command() const {
    const std::string_view word = first_word_.in(line_.text);
    const Span longer = between(expression_.offset, first_word_.end());
    if (!rules_of(job_.schedule.dialect()).has(Feature::six_with_seconds) &&
        count_words(job_.expression) == 5 && !fault_in(longer.in(line_.text), {})) {
      report(
          "six-fields", first_word_,
          fmt::format(
              "{} is run as the command, but looks like a sixth field, and {} has no seconds there",
              word, name_of(job_.schedule.dialect())),
          "");
      return;
    }
    if (word.size() < 3 || word != uppered(word) || !std::ranges::all_of(word, is_letter)) return;
    if (const std::string meant =
            repair(longer.in(line_.text), {.dialect = job_.schedule.dialect()});
        !meant.empty()) {
      report("six-fields", first_word_,
             fmt::format("{} is run as the command, but looks like a mistyped sixth field", word),
             replaced(line_.text, longer, meant));
    }
  }

  void report(std::string_view code, Span span, std::string message, std::string fix) const {
    findings_.push_back(
        finding_at(line_, span, Severity::warning, code, std::move(message), std::move(fix)));
  }

  const Job& job_;
  const Line& line_;
  std::vector<Finding>& findings_;
  Span expression_;
  Span command_;
  Span first_word_;
};

}  // namespace

Span expression_span(const Job& job, const Line& line) {
  return {line.text.find(job.expression), job.expression.size()};
}

Span command_span(const Job& job, const Line& line) {
  return {trim_end(line.text).size() - job.command.size(), job.command.size()};
}

void check_job(const Job& job, const Line& line, const CrontabOptions& options,
               std::vector<Finding>& findings) {
  const JobChecker checker{job, line, findings};
  checker.check_percent();
  if (options.system) return;
  checker.check_user_column();
  checker.check_sixth_field();
}

}  // namespace cronx
