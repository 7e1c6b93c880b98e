#include "runner/events.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include <cronx/english.hpp>
#include <cronx/time.hpp>

#include "core/text/text.hpp"
#include "render/human_time.hpp"

namespace cronx::cli {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;
using std::chrono::sys_seconds;

constexpr std::size_t most_names_listed = 10;

/// Each in the order of its enumeration.
constexpr std::array<std::string_view, 3> cause_names{"schedule", "start-up", "catch-up"};
constexpr std::array<std::string_view, 4> interruption_names{"", "timeout", "replaced", "shutdown"};

struct SkipWording {
  std::string_view key;
  Level level;
  std::string_view message;
};
constexpr std::array<SkipWording, 5> skip_wordings{{
    {"overlap", Level::warning, "the last run is still going"},
    {"overlap", Level::warning, "the store shows a run that is still going"},
    {"taken", Level::info, "another runner has it"},
    {"store", Level::failure, "it could not be claimed before the job's next time"},
    {"withdrawn", Level::warning, "the job was paused, removed or shut down before it began"},
}};

template <std::size_t size, typename Enum>
std::string word_for(const std::array<std::string_view, size>& words, Enum value) {
  return std::string{words[static_cast<std::size_t>(value)]};
}

JsonMember time_member(std::string_view key, std::optional<sys_seconds> time,
                       const RunnableJob& job) {
  if (!time) return {key, nullptr};
  return {key, format_time(*time, job.shown_zone)};
}

JsonMember seconds_member(std::string_view key, milliseconds duration) {
  return {key, std::chrono::duration<double>{duration}.count()};
}

Event about(const Firing& firing, std::string_view name, Level level, std::string message,
            std::vector<JsonMember> details = {}) {
  const RunnableJob& job = job_of(firing);
  details.insert(details.begin(), time_member("scheduled", firing.scheduled, job));
  return {name, level, job.name, std::move(message), std::move(details)};
}

std::string when(const Firing& firing) {
  return human_time(firing.scheduled, job_of(firing).shown_zone);
}

/// Milliseconds matter only in short runs.
std::string rounded(milliseconds duration) {
  if (duration >= 1min) return format_duration(std::chrono::round<std::chrono::seconds>(duration));
  return duration >= 1s ? fmt::format("{:.1f}s", duration / 1.0s)
                        : fmt::format("{}ms", duration.count());
}

std::string status_text(int status) {
  const char* signal_name =
      status > exit_after_signal(0) ? sigabbrev_np(status - exit_after_signal(0)) : nullptr;
  return signal_name != nullptr ? fmt::format("status {} ({})", status, signal_name)
                                : fmt::format("status {}", status);
}

std::string outcome(const Firing& firing) {
  if (firing.status == 0) return "ok in " + rounded(firing.duration);
  constexpr std::array<std::string_view, 4> verbs{"failed", "timed out", "replaced", "stopped"};
  return fmt::format("{} with {} after {}", word_for(verbs, firing.interruption),
                     status_text(firing.status), rounded(firing.duration));
}

std::vector<JsonMember> result_members(const Firing& firing) {
  std::vector<JsonMember> members{{"attempt", firing.attempt},
                                  {"status", std::int64_t{firing.status}},
                                  seconds_member("duration", firing.duration)};
  if (firing.interruption != Interruption::none) {
    members.push_back({"reason", word_for(interruption_names, firing.interruption)});
  }
  return members;
}

}  // namespace

Event schedule_event(const RunnableJob& job, std::optional<sys_seconds> next, bool paused,
                     sys_seconds now) {
  const std::string description = explain(job.schedule);
  const bool at_start = job.options.now || job.schedule.kind() == Schedule::Kind::reboot;
  Event event{"schedule", Level::info, job.name, description};
  if (job.zone != job.shown_zone) event.message += fmt::format(" ({})", printable(job.zone.name()));
  if (paused) {
    event.message += "; paused";
  } else if (next) {
    event.message +=
        fmt::format("; next {}, {}", human_time(*next, job.shown_zone), relative_time(*next, now));
  } else if (!at_start) {
    event.level = Level::warning;
    event.message += "; no times left, so it is skipped";
  }
  event.details = {{"description", description},
                   {"zone", job.zone.name()},
                   time_member("next", next, job),
                   {"paused", paused}};
  if (job.crontab) event.details.push_back({"line", static_cast<std::int64_t>(job.line->line)});
  return event;
}

Event end_event(const Firing& firing, std::optional<sys_seconds> next) {
  const RunnableJob& job = job_of(firing);
  Event event = about(firing, "end", firing.status == 0 ? Level::success : Level::failure,
                      outcome(firing), result_members(firing));
  if (firing.attempt > 1) event.message += " and " + counted(firing.attempt, "attempt");
  if (next) event.message += "; next " + human_time(*next, job.shown_zone);
  event.details.push_back(time_member("next", next, job));
  return event;
}

Event shutdown_event(std::string_view cause, const std::vector<Firing>& running,
                     std::optional<milliseconds> grace) {
  Event event{"shutdown", Level::info, "", std::string{cause}};
  event.details = {{"running", static_cast<std::int64_t>(running.size())}};
  if (running.empty()) {
    event.message += "; nothing is running";
    return event;
  }
  event.message +=
      grace ? fmt::format("; waiting up to {} for ", format_duration(*grace)) : "; waiting for ";
  for (std::size_t i = 0; i < running.size() && i < most_names_listed; ++i) {
    event.message += (i == 0 ? "" : ", ") + printable(job_of(running[i]).name);
  }
  if (running.size() > most_names_listed) {
    event.message += fmt::format(" and {} more", running.size() - most_names_listed);
  }
  return event;
}

Event event_for(const action::Start& start) {
  const Firing& firing = start.firing;
  std::string message = firing.cause == Cause::start_up ? "at start-up" : "for " + when(firing);
  if (firing.cause == Cause::catch_up) message += ", which passed with no runner up";
  if (firing.attempt > 1) {
    message += fmt::format(", attempt {} of {}", firing.attempt,
                           std::int64_t{firing.plan->options.retries} + 1);
  }
  return about(firing, "start", Level::info, std::move(message),
               {{"attempt", firing.attempt}, {"cause", word_for(cause_names, firing.cause)}});
}

Event event_for(const action::Terminate& terminate) {
  constexpr std::array<std::string_view, 4> causes{"", "out of time", "its next time has come",
                                                   "shutting down"};
  return about(terminate.firing, "stop", Level::warning,
               fmt::format("{}; sent TERM, and KILL follows in {}", word_for(causes, terminate.why),
                           format_duration(terminate.firing.plan->options.kill_after)),
               {{"reason", word_for(interruption_names, terminate.why)}});
}

Event event_for(const action::Kill& kill) {
  return about(kill.firing, "kill", Level::warning, "sent KILL");
}

Event event_for(const action::Queued& queued) {
  return about(queued.firing, "queue", Level::info,
               when(queued.firing) + " waits for the last run to end");
}

Event event_for(const action::Skipped& skipped) {
  const SkipWording& wording = skip_wordings[static_cast<std::size_t>(skipped.reason)];
  return about(skipped.firing, "skip", wording.level,
               fmt::format("{}: {}", when(skipped.firing), wording.message),
               {{"reason", std::string{wording.key}}});
}

Event event_for(const action::Retrying& retrying) {
  Event event = about(retrying.firing, "retry", Level::warning,
                      fmt::format("{}; trying again in {}", outcome(retrying.firing),
                                  format_duration(retrying.delay)),
                      result_members(retrying.firing));
  event.details.push_back(seconds_member("delay", retrying.delay));
  return event;
}

Event event_for(const action::HookEnded& hook) {
  const std::string name = hook.firing.status == 0 ? "on-success" : "on-failure";
  return about(hook.firing, "hook", hook.status == 0 ? Level::info : Level::failure,
               name + (hook.status == 0 ? " ok" : " failed with " + status_text(hook.status)),
               {{"hook", name}, {"status", std::int64_t{hook.status}}});
}

Event event_for(const action::TimesMissed& missed) {
  const RunnableJob& job = job_of(*missed.plan);
  return {"missed",
          Level::warning,
          job.name,
          fmt::format("{}{}; {}", missed.due.missed_more ? "over " : "",
                      counted(missed.due.missed, "time"),
                      missed.fires ? "running once" : "not made up"),
          {{"count", missed.due.missed}, {"exact", !missed.due.missed_more}}};
}

Event event_for(const action::ClockStepped& stepped) {
  const std::string size = format_duration(abs(stepped.step));
  return {"clock",
          Level::warning,
          "",
          stepped.step < 0s ? "put back by " + size
                            : fmt::format("put forward by {}, or the machine slept", size),
          {{"step", std::int64_t{stepped.step.count()}}}};
}

}  // namespace cronx::cli
