#include <algorithm>
#include <utility>

#include <cronx/check.hpp>

#include "core/check/job.hpp"
#include "core/check/subject.hpp"
#include "core/crontab/job_line.hpp"
#include "core/syntax/expression_reader.hpp"

namespace cronx {
namespace {

/// `expression` is a view into the line, and `schedule` is its reading.
void check_schedule(const Schedule& schedule, std::string_view expression, const Line& line,
                    const Zone& zone, std::chrono::sys_seconds now,
                    std::vector<Finding>& findings) {
  if (schedule.kind() != Schedule::Kind::fields) return;
  // A schedule does not keep its spelling, so the expression is read again for that.
  Syntax syntax;
  Schedule again = ExpressionReader::blank();
  ExpressionReader::read(expression, {.dialect = schedule.dialect()}, again, &syntax);
  const Subject subject{line, expression, schedule, syntax, zone, now, findings};
  if (check_never_fires(subject)) return;
  check_steps(subject);
  check_days(subject);
  check_daylight_saving(subject);
}

/// Asks for the system's zone once, and only if a schedule needs it.
class ZoneCache {
public:
  explicit ZoneCache(const CheckOptions& options)
      : dialect_(options.reading.expression.dialect), given_(options.zone) {}

  Zone zone_of(const Schedule& schedule) {
    if (schedule.own_zone() || schedule.dialect() != dialect_) return schedule.zone_or(given_);
    if (!default_zone_) default_zone_ = schedule.zone_or(given_);
    return *default_zone_;
  }

private:
  Dialect dialect_;
  std::optional<Zone> given_;
  std::optional<Zone> default_zone_;
};

Finding note(std::string_view code, std::string_view message, const Line& line, Span span) {
  return {Severity::note, code, std::string{message}, line.number, std::string{line.text}, span};
}

/// Adds notes about the file as a whole, where system cron would read it differently.
void check_file(std::string_view text, Dialect dialect, std::vector<Finding>& findings) {
  bool seen_carriage_return = false;
  Line last{};
  for (Lines lines{text}; const auto line = lines.next();) {
    last = *line;
    if (line->number == 1 && text.starts_with(byte_order_mark)) {
      findings.push_back(
          note("not-portable",
               "system cron does not skip a byte-order mark; save the file as UTF-8 without one",
               *line, {}));
    }
    if (line->has_carriage_return && !std::exchange(seen_carriage_return, true)) {
      findings.push_back(note("crlf",
                              "system cron takes a carriage return as part of the command; save "
                              "the file with LF line endings",
                              *line, {line->text.size(), 0}));
    }
    const std::string_view content = trim(line->text);
    const auto assignment = assignment_in(content);
    if (dialect == Dialect::cron && assignment && assignment->name == "CRON_TZ") {
      findings.push_back(note(
          "not-portable", "Debian's cron ignores CRON_TZ, and runs these jobs in the system's zone",
          *line, span_of(content, line->text)));
    }
  }
  if (!text.ends_with('\n') && !last.has_carriage_return && !trim(last.text).empty()) {
    findings.push_back(note("final-newline",
                            "system cron refuses a last line that has no newline; add one", last,
                            {last.text.size(), 0}));
  }
}

void sort_by_place(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::pair{finding.line, finding.span.offset};
  });
}

}  // namespace

std::vector<Finding> check(std::string_view expression, const CheckOptions& options) {
  const Line line{1, expression, false};
  const auto schedule = Schedule::try_parse(expression, options.reading.expression);
  if (!schedule) return {syntax_finding(schedule.error(), line, {0, expression.size()})};
  std::vector<Finding> findings;
  check_schedule(*schedule, expression, line, schedule->zone_or(options.zone), options.now,
                 findings);
  sort_by_place(findings);
  return findings;
}

std::vector<Finding> check_crontab(std::string_view text, const CheckOptions& options) {
  Crontab crontab = Crontab::parse(text, options.reading);
  std::vector<Finding> findings = std::move(crontab.errors);
  ZoneCache zones{options};
  auto job = crontab.jobs.begin();
  for (Lines lines{text}; const auto line = lines.next();) {
    if (job == crontab.jobs.end()) break;
    if (line->number < job->line) continue;
    check_schedule(job->schedule, trim(line->text).substr(0, job->expression.size()), *line,
                   zones.zone_of(job->schedule), options.now, findings);
    if (!job->command.empty()) check_job(*job, *line, options.reading, findings);
    ++job;
  }
  if (!crontab.jobs.empty() && !crontab.jobs.front().command.empty())
    check_file(text, options.reading.expression.dialect, findings);
  sort_by_place(findings);
  return findings;
}

}  // namespace cronx
