#include "runner/job_loader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <set>
#include <unordered_map>

#include <cronx/spelling.hpp>

#include "core/os/environment.hpp"
#include "core/syntax/dialect_rules.hpp"
#include "core/text/text.hpp"
#include "core/zone/built_in.hpp"
#include "core/zone/loaded_zones.hpp"
#include "core/zone/system_zone.hpp"
#include "render/failure.hpp"
#include "runner/job_names.hpp"
#include "runner/ping/monitors.hpp"
#include "system/executable.hpp"
#include "system/users.hpp"

namespace cronx::runner {
namespace {

[[noreturn]] void refuse_line(const Input& input, const Job& line, std::string_view message) {
  throw Failure{fmt::format("{}:{}: {}", printable(input.name()), line.line, message)};
}

void require_runnable(const Input& input) {
  std::set<std::string_view> users{""};
  for (const Job& line : input.jobs()) {
    if (line.command.empty()) refuse_line(input, line, "this schedule has no command to run");
    if (users.insert(line.user).second && !sys::is_current_user(line.user)) {
      refuse_line(input, line,
                  fmt::format("this job is for the user \"{}\", and cronx never changes user",
                              printable(line.user)));
    }
  }
}

std::vector<std::string> notes_on(const Crontab& crontab, Dialect dialect) {
  std::set<std::string> notes;
  for (const Variable& variable : crontab.variables) {
    if (variable.value.empty()) continue;
    if (variable.name == "CRON_TZ" && rules_of(dialect).has(Feature::zone_variable_ignored)) {
      notes.insert(
          fmt::format("CRON_TZ moves no times in the {} dialect; it does in cron and cronie",
                      name_of(dialect)));
    }
    if (variable.name == "RANDOM_DELAY" && !rules_of(dialect).has(Feature::job_flags))
      notes.insert(
          "RANDOM_DELAY is cronie's, and delays nothing here; use --jitter, or --dialect cronie");
    if (variable.name == "MAILTO") {
      notes.insert(
          "MAILTO sends no mail: output goes to this log, and --on-failure can raise an alert");
    }
    try {
      if (variable.name == "SHELL") sys::require_executable(variable.value);
    } catch (const Failure& failure) {
      notes.insert(fmt::format("SHELL: {}", failure.what()));
    }
  }
  return {notes.begin(), notes.end()};
}

store::JobDefinition definition_of(const Job& line, const Plan& plan, const ReadSettings& reading) {
  const Dialect dialect = reading.parse_options().dialect;
  store::JobDefinition definition{.expression = line.expression,
                                  .dialect = dialect,
                                  .dst_gap = reading.dst_gap,
                                  .dst_repeat = reading.dst_repeat,
                                  .jitter = plan.options.jitter,
                                  .until = plan.options.until};
  if (line.schedule.own_zone() && rules_of(dialect).has(Feature::zone_variable_is_tz)) {
    // The rule came from the crontab, so the expression alone would not give it.
    definition.dst_gap = line.schedule.dst_rule().gap;
    definition.dst_repeat = line.schedule.dst_rule().repeat;
  }
  const std::string& name = plan.options.name;
  const Schedule seeded =
      Schedule::parse(line.expression, {dialect, name.empty() ? line.command : name});
  if (seeded == Schedule::parse(line.expression, {dialect})) return definition;
  if (name.empty()) {
    // The seed is the command, which may hold secrets. So the store gets the times that H picked.
    definition.expression = to_expression(seeded);
    definition.dialect = Dialect::cron;
  } else {
    definition.seed = name;
  }
  return definition;
}

/// `status` may run on another machine, so the store gets names that mean the same there.
void name_zones(std::vector<JobSpec>& jobs) {
  std::unordered_map<Zone, std::string> names;
  for (JobSpec& job : jobs) {
    if (!job.options().lock) continue;
    std::string& name = names[job.plan.zone];
    if (name.empty()) name = portable_name(job.plan.zone);
    job.definition.zone = name;
  }
}

/// A slip in a crontab can put a monitor's URL into the word that an error quotes.
std::string without_urls(std::string message) {
  for (std::size_t at = 0; (at = message.find("://", at)) != std::string::npos;) {
    at += 3;
    const std::size_t length = message.find_first_of(" \"\n", at) - at;
    if (length != 0) message.replace(at, length, "...");
  }
  return message;
}

/// Notes on the folders and env files that would fail a run now. They may be there by then.
std::vector<std::string> notes_on_paths(const std::vector<JobSpec>& jobs) {
  std::set<std::pair<std::string_view, std::string_view>> seen{{"", ""}};
  std::vector<std::string> notes;
  for (const JobSpec& job : jobs) {
    if (!seen.emplace(job.directory, job.env_file).second) continue;
    if (const auto program = attempt_program(job, {}); !program)
      notes.push_back(fmt::format("{} would fail now: {}", printable(job.name), program.error()));
  }
  return notes;
}

/// What an env file will give cannot be known yet.
void require_monitors(const Input& input, const std::vector<JobSpec>& jobs) {
  for (const auto& [line, job] : std::views::zip(input.jobs(), jobs)) {
    const std::string& ping = job.options().ping;
    if (ping.empty() || (ping.starts_with("env:") && !job.env_file.empty())) continue;
    const auto url = monitor_url(job);
    if (url) continue;
    if (job.line) refuse_line(input, line, "ping: " + url.error());
    throw Failure{"ping: " + url.error()};
  }
}

void require_program(const JobSpec& job) {
  if (const auto problem = directory_problem(job)) throw Failure{*problem};
  // An env file may bring a PATH of its own.
  const std::string& name = job.command.front();
  if (job.env_file.empty() || name.contains('/')) sys::require_executable(name, job.directory);
}

JobSpec job_to_try(std::vector<JobSpec>& jobs, std::string_view name, const Input& input) {
  const auto found = std::ranges::find(jobs, name, &JobSpec::name);
  if (found == jobs.end()) {
    const auto names = jobs | std::views::transform(&JobSpec::name) |
                       std::ranges::to<std::vector<std::string_view>>();
    throw Failure{fmt::format("{} has no job \"{}\"{}", printable(input.name()), printable(name),
                              advice_on_name(name, names))};
  }
  JobSpec job = std::move(*found);
  job.plan.schedule = Schedule::parse("@reboot");
  job.plan.options = {.timeout = job.options().timeout, .kill_after = job.options().kill_after};
  return job;
}

}  // namespace

JobLoader::JobLoader(JobSettings settings, std::chrono::sys_seconds started)
    : settings_(std::move(settings)), started_(started) {
  // It is cronx that runs the file, so the machine's own cron has no say in how it is read.
  settings_.reading.dialect = settings_.reading.parse_options().dialect;
}

bool JobLoader::can_reload() const {
  if (!settings_.crontab || *settings_.crontab == "-" || settings_.only) return false;
  // A file that is missing can be reloaded: the attempt reports it, and it may come back.
  std::error_code missing;
  return std::filesystem::is_regular_file(*settings_.crontab, missing) || missing;
}

JobList JobLoader::load() {
  Source source = settings_.crontab ? read_source(*settings_.crontab, settings_.system)
                                    : Source::from_expression(settings_.expression);
  JobList jobs;
  try {
    jobs = jobs_in(source);
  } catch (const Failure& failure) {
    throw Failure{settings_.crontab ? without_urls(failure.what()) : failure.what(),
                  failure.status()};
  }
  if (!settings_.crontab) require_program(*jobs.jobs.front());
  source_ = std::move(source);
  return jobs;
}

std::vector<std::string> JobLoader::zone_files() const { return loaded_zone_files(); }

std::optional<JobList> JobLoader::reload_zones() {
  if (!source_ || !reread_zone_files()) return std::nullopt;
  std::optional<Zone>& zone = settings_.reading.zone;
  if (zone) zone = Zone::named(zone->name());
  return jobs_in(*source_);
}

JobList JobLoader::jobs_in(const Source& source) const {
  const Input input{source, settings_.reading, Purpose::run};
  JobList list{.jobs = {},
               .zone = input.shown_zone(),
               .notes = notes_on(input.crontab(), settings_.reading.parse_options().dialect)};
  JobOptions defaults;
  for (const JobSetting& setting : settings_.defaults)
    apply(defaults, setting, list.zone, started_);

  std::vector<JobSpec> jobs;
  jobs.reserve(input.jobs().size());
  for (const Job& line : input.jobs()) jobs.push_back(spec_for(line, input, defaults));
  if (settings_.crontab) add_crontab_lines(input, jobs);
  name_zones(jobs);
  if (uses_built_in_zones()) {
    list.notes.push_back(fmt::format(
        "this system has no file for the zone, so its rules are the built-in ones, of tzdata {}",
        built_in_zones_version()));
  }

  std::error_code deleted;
  name_jobs(jobs,
            settings_.uses_default_store ? std::filesystem::current_path(deleted).native() : "");
  if (settings_.only) jobs = {job_to_try(jobs, *settings_.only, input)};
  require_monitors(input, jobs);
  list.notes.append_range(notes_on_paths(jobs));
  list.jobs.reserve(jobs.size());
  for (JobSpec& job : jobs) list.jobs.push_back(std::make_shared<const JobSpec>(std::move(job)));
  return list;
}

JobSpec JobLoader::spec_for(const Job& line, const Input& input, JobOptions options) const {
  const Zone zone = input.zone_of(line);
  for (const JobSetting& setting : line.settings) apply(options, setting, zone, started_);
  JobSpec job{.plan = {line.schedule, zone, std::move(options)},
              .command = settings_.crontab ? std::vector{line.command} : settings_.program,
              .shown_zone = input.shown_zone(line)};
  job.directory = path_for(line, "cwd", job.options().cwd);
  job.env_file = path_for(line, "env-file", job.options().env_file);
  if (job.options().lock) job.definition = definition_of(line, job.plan, settings_.reading);
  return job;
}

std::string JobLoader::path_for(const Job& line, std::string_view option,
                                const std::string& path) const {
  // No shell has seen a comment, or what follows the = of a flag.
  const std::string_view home = environment_value("HOME");
  if ((path == "~" || path.starts_with("~/")) && !home.empty())
    return std::string{home} + path.substr(1);
  if (path.empty() || !std::ranges::contains(line.settings, option, &JobSetting::name)) return path;
  return std::filesystem::path{settings_.crontab.value_or("")}.parent_path() / path;
}

void JobLoader::add_crontab_lines(const Input& input, std::vector<JobSpec>& jobs) const {
  require_runnable(input);
  const auto variables = std::make_shared<const std::vector<Variable>>(input.crontab().variables);
  std::size_t variables_seen = 0;
  std::string shell;
  bool names_store = false;
  for (auto [line, job] : std::views::zip(input.jobs(), jobs)) {
    for (; variables_seen < line.variable_count; ++variables_seen) {
      const Variable& variable = (*variables)[variables_seen];
      if (variable.name == "SHELL") shell = variable.value;
      if (variable.name == store_variable) names_store = true;
    }
    // The author expects one store for all replicas, and each would quietly use a directory of its
    // own.
    if (names_store && job.options().lock && settings_.uses_default_store) {
      refuse_line(input, line,
                  fmt::format("a crontab cannot choose the store; set {} where cronx is started, "
                              "or use --store",
                              store_variable));
    }
    if (!shell.empty()) job.shell = shell;
    job.line = {.number = line.line,
                .expression = line.expression,
                .command = shell_command(line),
                .variables = variables,
                .variable_count = line.variable_count,
                .switched_off = job.options().paused &&
                                std::ranges::contains(line.settings, "paused", &JobSetting::name)};
  }
}

}  // namespace cronx::runner
