#include "scan/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <tuple>
#include <unordered_set>

#include <cronx/check.hpp>

#include "core/check/findings_in.hpp"
#include "core/crontab/daemon.hpp"
#include "core/text/text.hpp"
#include "core/zone/same_offsets.hpp"
#include "render/failure.hpp"
#include "render/findings.hpp"
#include "scan/system_cron.hpp"

namespace cronx {
namespace {

Dialect dialect_of(const Source& source, const ReadSettings& settings) {
  if (settings.dialect) return *settings.dialect;
  if (!source.is_run_by_system()) return Dialect::cron;
  const Dialect installed = installed_cron();
  // A system crontab that this machine's cron could never run is meant for another machine.
  const bool is_for_elsewhere = source.kind == Source::Kind::system_file &&
                                !daemon_of(installed)->has_system_crontabs &&
                                (source.path.empty() || !is_in_system_place(source.path));
  return is_for_elsewhere ? Dialect::vixie : installed;
}

CrontabOptions crontab_options(const Source& source, const ReadSettings& settings) {
  CrontabOptions options{settings.parse_options(), source.kind == Source::Kind::system_file};
  options.expression.dialect = dialect_of(source, settings);
  return options;
}

/// Calls `read`, and names the source if that finds it to be no crontab at all.
auto in_file(const Source& source, const auto& read) {
  try {
    return read();
  } catch (const ParseError& error) {
    throw Failure{fmt::format("{}: {}", printable(source.name), error.what())};
  }
}

struct CheckedCrontab {
  Crontab crontab;
  std::vector<Finding> findings;
};

CheckedCrontab read_and_check(const Source& source, const CheckOptions& options, CheckDepth depth) {
  const Dialect dialect = options.reading.expression.dialect;
  // The system's zone is loaded first, so that a bad TZ is not reported as the file's fault.
  const bool needs_zone = depth == CheckDepth::everything || daemon_of(dialect) != nullptr;
  if (needs_zone && !options.zone) std::ignore = Zone::local();
  return in_file(source, [&] {
    CheckedCrontab checked{Crontab::parse(source.text, options.reading), {}};
    checked.findings = findings_in(source.text, checked.crontab, options, depth);
    if (options.reading.system && !source.path.empty()) {
      checked.findings.insert_range(checked.findings.begin(),
                                    check_placement(source.path, checked.crontab, dialect));
    }
    return checked;
  });
}

bool is_error(const Finding& finding) { return finding.severity == Severity::error; }

}  // namespace

ParseOptions ReadSettings::parse_options() const {
  return {.dialect = dialect.value_or(Dialect::cron),
          .seed = name,
          .dst_gap = dst_gap,
          .dst_repeat = dst_repeat};
}

std::vector<Finding> check_source(const Source& source, const ReadSettings& settings,
                                  std::chrono::sys_seconds now) {
  const CheckOptions options{crontab_options(source, settings), settings.zone, now};
  if (source.kind == Source::Kind::expression) return check(source.text, options);
  return read_and_check(source, options, CheckDepth::everything).findings;
}

Input::Input(const Source& source, const ReadSettings& settings, Purpose purpose)
    : name_(source.name),
      given_zone_(settings.zone),
      default_zone_(source.is_run_by_system() ? std::nullopt : settings.zone) {
  const CheckOptions options{crontab_options(source, settings), default_zone_};
  if (source.kind == Source::Kind::expression) {
    crontab_.jobs.push_back(
        {Schedule::parse(source.text, options.reading.expression), source.text});
    notices_ = findings_in(source.text, jobs().front().schedule, options, CheckDepth::preview);
    return;
  }
  if (purpose == Purpose::run) {
    // cronx has none of a daemon's limits.
    crontab_ = in_file(source, [&] { return Crontab::parse(source.text, options.reading); });
    if (!crontab_.errors.empty()) throw Failure{error_summary(crontab_.errors, name_, false)};
    return;
  }
  auto [crontab, findings] = read_and_check(source, options, CheckDepth::preview);
  crontab_ = std::move(crontab);
  notices_ = std::move(findings);

  const Daemon* const daemon = daemon_of(options.reading.expression.dialect);
  // Besides a bad line, these make any daemon pass over the whole file.
  const auto is_fatal = [&](const Finding& finding) {
    return is_error(finding) &&
           (daemon == nullptr || daemon->drops_whole_file || finding.code == "ignored-file" ||
            finding.code == "too-long" || finding.code == "user-column");
  };
  if (std::ranges::any_of(notices_, is_fatal)) {
    std::erase_if(notices_, std::not_fn(is_error));
    std::string summary = error_summary(notices_, name_, true);
    if (daemon != nullptr && !settings.dialect)
      summary +=
          fmt::format("\nit was read as {} reads it; for cronx's own reading, use --dialect cron",
                      daemon->name);
    throw Failure{summary};
  }
  drop_lost_jobs();
}

/// A job that cronx can read is still lost if the daemon cannot.
void Input::drop_lost_jobs() {
  std::unordered_set<std::size_t> lines;
  for (const Finding& finding : notices_) {
    if (is_error(finding) && finding.code != "crlf") lines.insert(finding.line);
  }
  std::erase_if(crontab_.jobs, [&](const Job& job) { return lines.contains(job.line); });
}

bool Input::is_crontab() const { return jobs().size() != 1 || !jobs().front().command.empty(); }

Zone Input::shown_zone() const {
  if (given_zone_) return *given_zone_;
  if (jobs().empty()) return Zone::local();
  const Zone first = zone_of(jobs().front());
  // A zone can go by several names, such as US/Eastern and America/New_York.
  std::unordered_set<Zone> compared{first};
  const bool shared = std::ranges::all_of(jobs(), [&](const Job& job) {
    const Zone zone = zone_of(job);
    return !compared.insert(zone).second || have_same_offsets(zone, first);
  });
  return shared ? first : Zone::local();
}

Agenda Input::agenda(std::chrono::sys_seconds from, Agenda::Order order) const {
  Agenda merged{from, order};
  for (const Job& job : jobs()) merged.add(job.schedule, zone_of(job));
  return merged;
}

MonthLoad Input::load_in(std::chrono::year_month month) const {
  std::vector<Schedule> schedules;
  schedules.reserve(jobs().size());
  for (const Job& job : jobs()) schedules.push_back(job.schedule.in_zone(zone_of(job)));
  return month_load(schedules, month, shown_zone());
}

std::optional<std::chrono::sys_seconds> Input::first_run_from(std::chrono::year_month month) const {
  const auto start = shown_zone().to_instant(std::chrono::local_days{month / 1});
  const auto first = agenda(start - std::chrono::seconds{1}, Agenda::Order::next).take();
  if (!first) return std::nullopt;
  return first->time;
}

}  // namespace cronx
