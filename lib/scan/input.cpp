#include "scan/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include <cronx/check.hpp>

#include "core/text/text.hpp"
#include "render/failure.hpp"
#include "render/findings.hpp"

namespace cronx {
namespace {

/// The zone of the jobs that have none of their own. Nothing stands for the system's.
std::optional<Zone> default_zone(const Source& source, const ReadSettings& settings) {
  const bool run_by_system =
      source.kind == Source::Kind::system_file || source.kind == Source::Kind::installed_crontab;
  return run_by_system ? std::nullopt : settings.zone;
}

CrontabOptions crontab_options(const Source& source, const ReadSettings& settings) {
  return {settings.parse_options(), source.kind == Source::Kind::system_file};
}

Failure not_a_crontab(const Source& source, const ParseError& error) {
  return Failure{fmt::format("{}: {}", printable(source.name), error.what())};
}

}  // namespace

ParseOptions ReadSettings::parse_options() const {
  return {.dialect = dialect, .seed = name, .dst_gap = dst_gap, .dst_repeat = dst_repeat};
}

std::vector<Finding> check_source(const Source& source, const ReadSettings& settings,
                                  std::chrono::sys_seconds now) {
  const CheckOptions options{crontab_options(source, settings), default_zone(source, settings),
                             now};
  if (source.kind == Source::Kind::expression) return check(source.text, options);
  // The system's zone is loaded first, so that a bad TZ is not reported as the file's fault.
  if (!options.zone) std::ignore = Zone::local();
  try {
    return check_crontab(source.text, options);
  } catch (const ParseError& error) {
    throw not_a_crontab(source, error);
  }
}

Input::Input(const Source& source, const ReadSettings& settings)
    : name_(source.name),
      given_zone_(settings.zone),
      default_zone_(default_zone(source, settings)) {
  if (source.kind == Source::Kind::expression) {
    crontab_.jobs.push_back({Schedule::parse(source.text, settings.parse_options()), source.text});
    return;
  }
  try {
    crontab_ = Crontab::parse(source.text, crontab_options(source, settings));
  } catch (const ParseError& error) {
    throw not_a_crontab(source, error);
  }
  if (!crontab_.errors.empty())
    throw Failure{error_summary(crontab_.errors, name_, settings.quotes_lines)};
}

bool Input::is_crontab() const { return jobs().size() != 1 || !jobs().front().command.empty(); }

Zone Input::shown_zone() const {
  if (given_zone_) return *given_zone_;
  if (jobs().empty()) return Zone::local();
  const Zone first = zone_of(jobs().front());
  const bool shared =
      std::ranges::all_of(jobs(), [&](const Job& job) { return zone_of(job) == first; });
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
