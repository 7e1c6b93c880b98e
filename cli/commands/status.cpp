#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include <cronx/time.hpp>

#include "commands/commands.hpp"
#include "core/text/text.hpp"
#include "options.hpp"
#include "output/output.hpp"
#include "render/human_time.hpp"
#include "render/json.hpp"
#include "store/store.hpp"

namespace cronx::cli {
namespace {

using std::chrono::sys_seconds;
using State = RunReport::State;

constexpr Option forget_option{"forget", "", "Remove the record of a job that is no longer run"};
constexpr Option shown_zone_option{.name = zone_option.name,
                                   .value_name = zone_option.value_name,
                                   .help = "Show times in this zone (default: each job's own)",
                                   .kind = ValueKind::zone};
constexpr std::size_t runs_in_overview = 5;

/// How each state is shown, in the order of State.
struct Look {
  std::string_view word;
  Tone tone;
};
constexpr std::array<Look, 4> looks{
    {{"running", Tone::cyan}, {"ok", Tone::green}, {"failed", Tone::red}, {"lost", Tone::red}}};

Look look_of(State state) { return looks.at(static_cast<std::size_t>(state)); }

struct Health {
  std::string_view word = "ok";
  /// Empty for a healthy job.
  std::string reason{};
};

Health health_of(const JobReport& job) {
  if (!job.problem.empty()) return {"unreadable", job.problem};
  if (job.overdue) return {"overdue", "no runner claimed " + format_time(*job.overdue, job.zone)};
  const auto last = std::ranges::find_if(
      job.runs, [](const RunReport& run) { return run.state != State::running; });
  if (last == job.runs.end() || last->state == State::succeeded) return {};
  if (!last->result) return {"failed", "the last run was lost: its runner stopped reporting"};
  return {"failed", fmt::format("the last run ended with status {}", last->result->status)};
}

JsonValue json_text(const std::string& text) { return text.empty() ? JsonValue{nullptr} : text; }

/// Empty for no time.
std::string stamp(std::optional<sys_seconds> time, const Zone& zone) {
  return time ? format_time(*time, zone) : std::string{};
}

std::string duration_of(const std::optional<RunResult>& result) {
  return result ? format_duration(result->duration) : std::string{};
}

void print_json(Output& out, const JobReport& job, const Health& health) {
  out.line(json_object(
      {{"type", std::string{"job"}},
       {"job", job.name},
       {"healthy", health.reason.empty()},
       {"state", std::string{health.word}},
       {"reason", json_text(health.reason)},
       {"expression", json_text(job.definition.expression)},
       {"description", json_text(job.description)},
       {"zone", json_text(job.definition.expression.empty() ? "" : job.definition.zone)},
       {"next", json_text(stamp(job.next, job.zone))},
       {"overdue", json_text(stamp(job.overdue, job.zone))}}));
  for (const auto& [run, state, result] : job.runs) {
    using Seconds = std::chrono::duration<double>;
    out.line(json_object(
        {{"type", std::string{"run"}},
         {"job", job.name},
         {"state", std::string{look_of(state).word}},
         {"scheduled", json_text(stamp(run.scheduled, job.zone))},
         {"started", stamp(run.started, job.zone)},
         {"host", run.host},
         {"status", result ? JsonValue{std::int64_t{result->status}} : nullptr},
         {"duration", result ? JsonValue{Seconds{result->duration}.count()} : nullptr}}));
  }
}

void print_columns(Output& out, std::string_view type,
                   std::initializer_list<std::string_view> columns) {
  out.pending() += type;
  for (const std::string_view column : columns)
    out.pending() += '\t' + (column.empty() ? "-" : printable(column));
  out.end_line();
}

void print_plain(Output& out, const JobReport& job, const Health& health) {
  print_columns(
      out, "job",
      {job.name, health.word, stamp(job.next, job.zone), job.definition.expression, health.reason});
  for (const auto& [run, state, result] : job.runs) {
    print_columns(out, "run",
                  {job.name, look_of(state).word, stamp(run.scheduled, job.zone),
                   stamp(run.started, job.zone), run.host,
                   result ? std::to_string(result->status) : "", duration_of(result)});
  }
}

void print_human_runs(Output& out, const JobReport& job, sys_seconds now) {
  const Style& style = out.style();
  std::size_t host_width = 0;
  std::size_t duration_width = 0;
  for (const RunReport& report : job.runs) {
    host_width = std::max(host_width, printable(report.run.host).size());
    duration_width = std::max(duration_width, duration_of(report.result).size());
  }
  for (const auto& [run, state, result] : job.runs) {
    const Look look = look_of(state);
    const std::string outcome = result && state == State::failed
                                    ? fmt::format("exit {}", result->status)
                                    : std::string{look.word};
    out.line(fmt::format(
        "  {}  {}  {:<{}}  {:>{}}  {}", style.paint(look.tone, fmt::format("{:<8}", outcome)),
        human_time(run.started, job.zone), printable(run.host), host_width, duration_of(result),
        duration_width, style.paint(Tone::dim, relative_time(run.started, now))));
  }
}

void print_human(Output& out, const JobReport& job, const Health& health, sys_seconds now) {
  const Style& style = out.style();
  const bool healthy = health.reason.empty();
  out.line(fmt::format("{}  {}{}", style.paint(Tone::bold, printable(job.name)),
                       style.paint(healthy ? Tone::green : Tone::red, health.word),
                       healthy ? "" : ": " + printable(health.reason)));
  if (job.problem.empty()) {
    out.line(fmt::format(
        "  {}  {}", job.description,
        style.paint(Tone::dim, fmt::format("({}, {})", printable(job.definition.expression),
                                           printable(job.definition.zone)))));
    const std::string next =
        job.next ? fmt::format("{}  {}", human_time(*job.next, job.zone),
                               style.paint(Tone::dim, relative_time(*job.next, now)))
                 : "no times are left";
    out.line(fmt::format("  {:<8}  {}", "next", next));
    if (job.runs.empty()) out.line(style.paint(Tone::dim, "  no runs yet"));
  }
  print_human_runs(out, job, now);
}

[[noreturn]] void refuse_unknown(Store& store, const std::string& name, sys_seconds now) {
  if (name.find("://") != std::string::npos) {  // It may hold a password, so it is not quoted.
    throw Failure{
        fmt::format("there is no job of that name in {}\na store's URL goes after --store",
                    store.description()),
        exit_answer_is_no};
  }
  const std::vector<JobReport> jobs = store.reports(now);
  std::vector<std::string_view> names;
  names.reserve(jobs.size());
  for (const JobReport& job : jobs) names.emplace_back(job.name);
  const auto meant = closest(name, names);
  throw Failure{
      fmt::format("there is no job \"{}\" in {}\n{}", printable(name), store.description(),
                  meant ? fmt::format("did you mean \"{}\"?", printable(*meant))
                        : "only jobs run with --lock, --store or --catch-up are recorded"),
      exit_answer_is_no};
}

std::vector<JobReport> chosen_jobs(Store& store, const std::vector<std::string>& names,
                                   sys_seconds now) {
  if (!names.empty()) {
    const auto job = store.report(names.front(), now);
    if (!job) refuse_unknown(store, names.front(), now);
    return {*job};
  }
  std::vector<JobReport> jobs = store.reports(now);
  if (jobs.empty()) {
    print_diagnostic(fmt::format("no jobs are recorded in {}; `cronx run --lock` records one",
                                 store.description()));
  }
  return jobs;
}

int forget(Store& store, const std::vector<std::string>& names) {
  if (names.empty()) throw Failure{"--forget needs the name of a job"};
  if (!store.forget(names.front())) refuse_unknown(store, names.front(), current_time());
  print_diagnostic(fmt::format("removed the record of \"{}\" from {}", printable(names.front()),
                               store.description()));
  return exit_done;
}

int status(const Arguments& arguments) {
  const std::vector<std::string>& names = arguments.operands();
  if (names.size() > 1)
    throw Failure{"status takes one name; put a name that has spaces in quotes"};
  const std::optional<Zone> zone = given_zone(arguments);
  Store store{store_location(arguments)};
  if (arguments.has(forget_option)) return forget(store, names);

  const sys_seconds now = current_time();
  Output out{arguments};
  bool healthy = true;
  bool first = true;
  for (JobReport& job : chosen_jobs(store, names, now)) {
    job.zone = zone.value_or(job.zone);
    const Health health = health_of(job);
    healthy = healthy && health.reason.empty();
    if (names.empty() && job.runs.size() > runs_in_overview) job.runs.resize(runs_in_overview);
    if (arguments.has(json_option)) {
      print_json(out, job, health);
    } else if (out.is_terminal()) {
      if (!std::exchange(first, false)) out.line();
      print_human(out, job, health, now);
    } else {
      print_plain(out, job, health);
    }
  }
  out.flush();
  return healthy ? exit_done : exit_answer_is_no;
}

}  // namespace

Command status_command() {
  return {.name = "status",
          .summary = "Report on the runs of locked jobs, as a health check",
          .usages = {"[NAME] [options]"},
          .groups = {{"Store", {store_option, forget_option}},
                     {"Output", {shown_zone_option, json_option}}},
          .examples = {"cronx status", "cronx status backup --store redis://cache:6379",
                       "cronx status old-job --forget"},
          .run = status};
}

}  // namespace cronx::cli
