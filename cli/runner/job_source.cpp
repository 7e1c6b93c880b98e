#include "runner/job_source.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/text/text.hpp"
#include "input.hpp"
#include "options.hpp"

namespace cronx::cli {
namespace {

using std::chrono::sys_seconds;

constexpr std::string_view examples =
    "  cronx run '*/10 * * * *' -- ./backup.sh --full\n"
    "  cronx run -f crontab";

JobOptions default_options(const Arguments& arguments, const Zone& zone, sys_seconds now) {
  JobOptions options{.lock = arguments.has(store_option)};
  for (const JobSetting& setting : job_settings(arguments)) apply(options, setting, zone, now);
  return options;
}

RunnableJob prepare(const Job& line, const Input& input, const ParseOptions& parsing,
                    JobOptions options, sys_seconds now) {
  const Zone zone = input.zone_of(line);
  for (const JobSetting& setting : line.settings) apply(options, setting, zone, now);
  RunnableJob job{{line.schedule, zone, std::move(options)}};
  job.shown_zone = input.shown_zone(line);
  job.switched_off =
      job.options.paused && std::ranges::count(line.settings, "paused", &JobSetting::name) > 0;
  if (job.options.lock) {
    job.definition = {.expression = line.expression,
                      .dialect = parsing.dialect,
                      .seed = job.options.name.empty() ? line.command : job.options.name,
                      .dst_gap = parsing.dst_gap,
                      .dst_repeat = parsing.dst_repeat,
                      .zone = zone.name(),
                      .jitter = job.options.jitter,
                      .until = job.options.until};
  }
  return job;
}

[[noreturn]] void refuse(const Input& input, const Job& line, std::string_view message) {
  throw Failure{fmt::format("{}:{}: {}", printable(input.name()), line.line, message)};
}

void require_runnable(const Input& input) {
  std::set<std::string_view> users{""};
  for (const Job& line : input.jobs()) {
    if (line.command.empty()) refuse(input, line, "this schedule has no command to run");
    if (!users.insert(line.user).second) continue;
    const passwd* account = getpwnam(line.user.c_str());
    if (account == nullptr || account->pw_uid != geteuid()) {
      refuse(input, line,
             fmt::format("this job is for the user \"{}\", and cronx never changes user",
                         printable(line.user)));
    }
  }
}

/// Its author expects one store for all replicas, and each would quietly use a directory of its
/// own.
void refuse_store_variable(const Input& input, const RunnableJob& job) {
  if (!job.options.lock || !job.variable(store_variable)) return;
  refuse(input, *job.line,
         fmt::format(
             "a crontab cannot choose the store; set {} where cronx is started, or use --store",
             store_variable));
}

std::vector<std::string> notes_on(const Crontab& crontab) {
  std::set<std::string> notes;
  for (const Variable& variable : crontab.variables) {
    if (variable.value.empty()) continue;
    if (variable.name == "MAILTO") {
      notes.insert(
          "MAILTO sends no mail: output goes to this log, and --on-failure can raise an alert");
    }
    try {
      if (variable.name == "SHELL") require_executable(variable.value);
    } catch (const Failure& failure) {
      notes.insert(fmt::format("SHELL: {}", failure.what()));
    }
  }
  return {notes.begin(), notes.end()};
}

}  // namespace

JobSource::JobSource(const Arguments& arguments)
    : arguments_(arguments), path_(arguments.value(file_option)), started_(current_time()) {
  const bool has_schedule = !arguments.operands().empty();
  const bool has_program = !arguments.program().empty();
  if (path_ && (has_schedule || has_program)) {
    throw Failure{fmt::format("run takes a crontab or one job, not both:\n{}", examples)};
  }
  if (path_ && arguments.has(name_option)) {
    throw Failure{
        "--name cannot name every job of a crontab; put \"# cronx: name=NAME\" above each"};
  }
  if (!path_ && !(has_schedule && has_program)) {
    throw Failure{
        fmt::format("run needs a schedule, then -- and a command; or a crontab:\n{}", examples)};
  }
}

bool JobSource::can_reload() const {
  // One that is missing can be: the attempt reports it, and it may come back.
  struct stat facts{};
  return path_ && *path_ != "-" && (stat(path_->c_str(), &facts) != 0 || S_ISREG(facts.st_mode));
}

LoadedJobs JobSource::load() const {
  const ReadSettings settings = read_settings(arguments_);
  const Input input{path_ ? file_source(*path_, arguments_) : expression_source(arguments_),
                    settings};
  const ParseOptions parsing = settings.parse_options();
  const Zone zone = input.shown_zone();
  const JobOptions defaults = default_options(arguments_, zone, started_);
  const bool default_store = !store_location(arguments_);
  if (path_) require_runnable(input);

  const auto crontab = std::make_shared<const Crontab>(input.crontab());
  std::vector<RunnableJob> jobs;
  jobs.reserve(crontab->jobs.size());
  for (const Job& line : crontab->jobs) {
    RunnableJob& job = jobs.emplace_back(prepare(line, input, parsing, defaults, started_));
    job.command = path_ ? std::vector{line.command} : arguments_.program();
    if (!path_) continue;
    job.crontab = crontab;
    job.line = &line;
    if (default_store) refuse_store_variable(input, job);
  }
  if (!path_) require_executable(arguments_.program().front());

  std::error_code deleted;
  name_jobs(jobs, default_store ? std::filesystem::current_path(deleted).native() : "");
  LoadedJobs loaded{.jobs = {}, .zone = zone, .notes = notes_on(*crontab)};
  loaded.jobs.reserve(jobs.size());
  for (RunnableJob& job : jobs)
    loaded.jobs.push_back(std::make_shared<const RunnableJob>(std::move(job)));
  return loaded;
}

}  // namespace cronx::cli
