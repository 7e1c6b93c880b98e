#include "runner/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>

#include <cronx/convert.hpp>
#include <cronx/spelling.hpp>
#include <cronx/time.hpp>

#include "core/text/text.hpp"

namespace cronx::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t longest_program_name = 24;

std::map<std::string, std::string> variables_for(const Firing& firing) {
  const RunnableJob& job = job_of(firing);
  std::map<std::string, std::string> variables;
  if (job.crontab) {
    for (const Variable& variable : job.crontab->variables_of(*job.line))
      variables[variable.name] = variable.value;
  }
  variables["CRONX_JOB"] = job.name;
  variables["CRONX_SCHEDULED"] = format_time(firing.scheduled, job.zone);
  variables["CRONX_ATTEMPT"] = std::to_string(firing.attempt);
  return variables;
}

/// The first word of a shell command that says something about it: `backup.sh` for `cd /srv &&
/// ./backup.sh`.
std::string_view leading_program(std::string_view script) {
  constexpr std::array<std::string_view, 10> preliminaries{
      "cd", ".", "source", "export", "set", "umask", "sleep", "test", "[", "command"};
  constexpr std::string_view separators = " \t;&|(){}%<>";
  std::string_view first;
  while (true) {
    script.remove_prefix(std::min(script.find_first_not_of(separators), script.size()));
    const std::string_view word = script.substr(0, script.find_first_of(separators));
    if (word.empty()) return first;
    script.remove_prefix(word.size());
    if (word.find('=') != std::string_view::npos) continue;
    if (std::ranges::find(preliminaries, word) == preliminaries.end()) return word;
    if (first.empty()) first = word;
    script.remove_prefix(std::min(script.find_first_of(";&|"), script.size()));
  }
}

std::string program_name(const RunnableJob& job) {
  std::string_view path = job.crontab ? leading_program(job.command.front()) : job.command.front();
  path.remove_prefix(path.rfind('/') + 1);
  std::string name;
  std::ranges::copy_if(path, std::back_inserter(name), [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '.' ||
           c == '_' || c == '-';
  });
  name.erase(0, name.find_first_not_of('-'));  // It would be taken for an option of `cronx status`.
  return name.empty() ? "job" : name.substr(0, longest_program_name);
}

/// A zone goes by its offsets through a year gone by, because two machines can have two names for
/// it.
std::string identity_of(const RunnableJob& job, std::string_view directory) {
  // The cron dialect cannot write Spring's 31W.
  const Schedule& schedule = job.schedule;
  std::string identity =
      schedule.fields().days.skips_final_sunday
          ? convert(Schedule{schedule.fields()}, Dialect::spring).expressions.at(0)
          : to_expression(schedule.in_zone(Zone::utc()));
  for (std::chrono::sys_days day = 2024y / 1 / 1; day < 2025y / 1 / 1;
       day += std::chrono::weeks{1}) {
    identity += fmt::format(" {}", job.zone.period_at(day).offset.count());
  }
  (identity += '\0') += directory;
  for (const std::string& word : job.command) (identity += '\0') += word;
  return identity;
}

/// Folded to 48 bits. Stores hold these, so it must never change.
std::string digest_of(std::string_view text) {
  const std::uint64_t hash = stable_hash(text);
  return fmt::format("{:012x}", (hash ^ hash >> 48) & 0xffffffffffff);
}

}  // namespace

std::optional<std::string> RunnableJob::variable(std::string_view wanted) const {
  if (!crontab) return std::nullopt;
  const auto variables = crontab->variables_of(*line);
  const auto found = std::find_if(variables.rbegin(), variables.rend(),
                                  [&](const Variable& each) { return each.name == wanted; });
  return found == variables.rend() ? std::nullopt : std::optional{found->value};
}

std::string RunnableJob::shell() const {
  const std::string chosen = variable("SHELL").value_or("");
  return chosen.empty() ? "/bin/sh" : chosen;
}

Program attempt_program(const Firing& firing) {
  const RunnableJob& job = job_of(firing);
  if (!job.crontab) return {job.command, variables_for(firing)};
  ShellCommand command = shell_command(*job.line);
  return {{job.shell(), "-c", std::move(command.script)},
          variables_for(firing),
          std::move(command.input)};
}

Program hook_program(const Firing& firing) {
  const RunnableJob& job = job_of(firing);
  Program program{
      {job.shell(), "-c", firing.status == 0 ? job.options.on_success : job.options.on_failure},
      variables_for(firing)};
  program.variables["CRONX_EXIT_CODE"] = std::to_string(firing.status);
  program.variables["CRONX_DURATION"] = fmt::format("{:.3f}", firing.duration / 1.0s);
  return program;
}

void name_jobs(std::vector<RunnableJob>& jobs, std::string_view directory) {
  std::unordered_map<std::string, int> uses;
  for (RunnableJob& job : jobs) {
    job.name = job.options.name;
    if (!job.name.empty()) ++uses[job.name];
  }
  for (RunnableJob& job : jobs) {
    if (!job.options.name.empty()) continue;
    job.name = program_name(job);
    if (job.options.lock) job.name += '-' + digest_of(identity_of(job, directory));
    // Twins are counted, and not told apart by line, so that an edit elsewhere in the file renames
    // neither.
    const int use = ++uses[job.name];
    if (job.options.lock && use > 1) job.name += fmt::format("-{}", use);
  }
  for (RunnableJob& job : jobs) {
    if (job.options.name.empty() && !job.options.lock && uses[job.name] > 1) {
      job.name += fmt::format(":{}", job.line->line);
    }
  }
}

}  // namespace cronx::cli
