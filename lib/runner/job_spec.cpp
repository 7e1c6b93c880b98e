#include "runner/job_spec.hpp"

#include <fmt/format.h>

#include <map>
#include <span>

#include <cronx/time.hpp>

namespace cronx::runner {
namespace {

std::map<std::string, std::string> variables_for(const JobSpec& job, const Firing& firing) {
  std::map<std::string, std::string> variables;
  if (job.line && job.line->variables) {
    for (const Variable& each : std::span{*job.line->variables}.first(job.line->variable_count)) {
      variables[each.name] = each.value;
    }
  }
  variables.erase(store_variable);
  variables["CRONX_JOB"] = job.name;
  variables["CRONX_SCHEDULED"] = format_time(firing.scheduled, job.plan.zone);
  variables["CRONX_ATTEMPT"] = std::to_string(firing.attempt);
  return variables;
}

}  // namespace

sys::Program attempt_program(const JobSpec& job, const Firing& firing) {
  if (!job.line) return {job.command, variables_for(job, firing)};
  const ShellCommand& command = job.line->command;
  return {{job.shell, "-c", command.script}, variables_for(job, firing), command.input};
}

sys::Program hook_program(const JobSpec& job, const Firing& firing) {
  const JobOptions& options = job.options();
  sys::Program program{
      {job.shell, "-c", firing.status == 0 ? options.on_success : options.on_failure},
      variables_for(job, firing)};
  program.variables["CRONX_EXIT_CODE"] = std::to_string(firing.status);
  program.variables["CRONX_DURATION"] =
      fmt::format("{:.3f}", std::chrono::duration<double>{firing.duration}.count());
  return program;
}

}  // namespace cronx::runner
