#include "store/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <cronx/actions.hpp>
#include <cronx/time.hpp>

namespace cronx::store {

bool RunReport::timed_out() const { return result && result->status == timeout_status; }

Health health_of(const JobReport& job) {
  using enum Health::State;
  if (!job.problem.empty()) return {unreadable, job.problem};
  if (job.stuck_for) {
    return {stuck, fmt::format("a run with no timeout has lasted {}, and later times are skipped",
                               format_duration(*job.stuck_for))};
  }
  if (job.overdue) return {overdue, "no runner claimed " + format_time(*job.overdue, job.zone)};
  if (job.paused) return {paused, "a runner is passing over its times"};

  const auto last = std::ranges::find_if(
      job.runs, [](const RunReport& run) { return run.state != RunReport::State::running; });
  if (last == job.runs.end() || last->state == RunReport::State::succeeded) return {};
  if (!last->result) return {failed, "the last run was lost: its runner stopped reporting"};
  if (last->timed_out()) return {failed, "the last run timed out"};
  return {failed, fmt::format("the last run ended with status {}", last->result->status)};
}

std::string_view name_of(Health::State state) {
  switch (state) {
    case Health::State::ok: return "ok";
    case Health::State::paused: return "paused";
    case Health::State::failed: return "failed";
    case Health::State::overdue: return "overdue";
    case Health::State::stuck: return "stuck";
    case Health::State::unreadable: return "unreadable";
  }
  std::unreachable();
}

std::string_view name_of(RunReport::State state) {
  switch (state) {
    case RunReport::State::running: return "running";
    case RunReport::State::succeeded: return "ok";
    case RunReport::State::failed: return "failed";
    case RunReport::State::lost: return "lost";
  }
  std::unreachable();
}

}  // namespace cronx::store
