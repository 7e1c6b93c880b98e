#pragma once

// The wording of what happens to jobs.

#include <chrono>
#include <optional>
#include <vector>

#include <cronx/actions.hpp>

#include "runner/log.hpp"

namespace cronx::cli {

/// The job's schedule in English, and what it will do first.
Event schedule_event(const RunnableJob& job, std::optional<std::chrono::sys_seconds> next,
                     bool paused, std::chrono::sys_seconds now);
Event end_event(const Firing& firing, std::optional<std::chrono::sys_seconds> next);
Event shutdown_event(std::string_view cause, const std::vector<Firing>& running,
                     std::optional<std::chrono::milliseconds> grace);

Event event_for(const action::Start& start);
Event event_for(const action::Terminate& terminate);
Event event_for(const action::Kill& kill);
Event event_for(const action::Queued& queued);
Event event_for(const action::Skipped& skipped);
Event event_for(const action::Retrying& retrying);
Event event_for(const action::HookEnded& hook);
Event event_for(const action::TimesMissed& missed);
Event event_for(const action::ClockStepped& stepped);

}  // namespace cronx::cli
