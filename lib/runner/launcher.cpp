#include "runner/launcher.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/text/text.hpp"

namespace cronx::runner {
namespace {

/// A longer line is passed on as it comes.
constexpr std::size_t longest_held_line = std::size_t{64} << 10;
constexpr std::chrono::minutes shortage_note_interval{10};
constexpr std::string_view near_limit = "the limit on processes is near";

}  // namespace

Launcher::Launcher(sys::Processes& processes, Dispatcher& dispatcher, EventBus& events,
                   sys::Callback before_exit)
    : processes_(processes),
      dispatcher_(dispatcher),
      events_(events),
      before_exit_(std::move(before_exit)) {}

void Launcher::start_attempt(const JobPointer& job, const Firing& firing) {
  if (!processes_.has_room()) {
    postpone(firing.id, near_limit);
    return;
  }
  // A start is published once it is certain. But a job that writes straight to cronx's streams
  // could get its output in first, so that one's start is published beforehand.
  const bool is_relayed = job->line.has_value();
  if (!is_relayed && announced_.insert(firing.id).second) {
    events_.publish(event::Started{*job, firing});
  }
  const sys::Program program = attempt_program(*job, firing);
  const Spawned process = spawn(job, firing.id, program);
  if (!process && sys::is_shortage(process.error())) {
    postpone(firing.id, process.error().message());
    return;
  }
  announced_.erase(firing.id);
  if (is_relayed) events_.publish(event::Started{*job, firing});
  if (process) {
    events_.publish(event::Spawned{*job, firing, *process});
  } else {
    fail(*job, firing.id, program, process.error());
  }
}

void Launcher::start_hook(const JobPointer& job, const Firing& firing) {
  if (!processes_.has_room()) {
    postpone(firing.id, near_limit);
    return;
  }
  const sys::Program program = hook_program(*job, firing);
  const Spawned process = spawn(job, firing.id, program);
  if (process) return;
  if (sys::is_shortage(process.error())) {
    postpone(firing.id, process.error().message());
  } else {
    fail(*job, firing.id, program, process.error());
  }
}

void Launcher::terminate(const JobSpec& job, const Firing& firing, Interruption why) {
  const auto found = running_.find(firing.id);
  if (found == running_.end()) return;
  events_.publish(event::Stopping{job, firing, why});
  if (const std::error_code error = processes_.terminate(found->second)) {
    events_.publish(event::Error{job.name, "cannot send TERM: " + error.message()});
  }
}

void Launcher::kill(const JobSpec& job, const Firing& firing) {
  const auto found = running_.find(firing.id);
  if (found == running_.end()) return;
  events_.publish(event::Killed{job, firing});
  if (const std::error_code error = processes_.kill(found->second)) {
    events_.publish(event::Error{job.name, "cannot send KILL: " + error.message()});
  }
}

Launcher::Spawned Launcher::spawn(const JobPointer& job, FiringId firing,
                                  const sys::Program& program) {
  sys::ProcessHandlers handlers{.on_exit = [this, firing](int status) {
    running_.erase(firing);
    before_exit_();
    dispatcher_.exited(firing, status);
  }};
  if (job->line) {
    handlers.on_out = make_relay(job, sys::Stream::out);
    handlers.on_err = make_relay(job, sys::Stream::err);
  }
  const Spawned process = processes_.spawn(program, std::move(handlers));
  if (process) running_.emplace(firing, *process);
  return process;
}

/// The handler holds back the part of a line that has come so far, so that jobs' lines stay whole.
sys::OutputHandler Launcher::make_relay(const JobPointer& job, sys::Stream stream) {
  return [this, job, stream, writer = ++last_writer_, held = std::string{}, is_open = false](
             std::string_view bytes, bool at_end) mutable {
    std::size_t ready = bytes.rfind('\n') + 1;  // This is 0 if there is no newline.
    if (at_end || (ready == 0 && held.size() + bytes.size() >= longest_held_line)) {
      ready = bytes.size();
    }
    if (ready > 0 || (at_end && (is_open || !held.empty()))) {
      const std::string text = std::exchange(held, {}).append(bytes, 0, ready);
      is_open = !at_end && !text.ends_with('\n');
      events_.publish(event::Output{*job, stream, writer, text, at_end});
    }
    held += bytes.substr(ready);
  };
}

void Launcher::postpone(FiringId firing, std::string_view cause) {
  using enum Dispatcher::IfAbandoned;
  dispatcher_.postpone(firing, announced_.contains(firing) ? failed : skipped);
  const SteadyTime now = dispatcher_.now().steady;
  if (shortage_noted_at_ && now < *shortage_noted_at_ + shortage_note_interval) return;
  shortage_noted_at_ = now;
  events_.publish(event::Note{
      fmt::format("jobs are waiting for a free slot, each until its next time: {}", cause)});
}

void Launcher::fail(const JobSpec& job, FiringId firing, const sys::Program& program,
                    std::error_code error) {
  events_.publish(event::Error{
      job.name,
      fmt::format("cannot run \"{}\": {}", printable(program.words.front()), error.message())});
  const bool is_missing = error == std::errc::no_such_file_or_directory;
  dispatcher_.exited(firing, is_missing ? sys::exit_not_found : sys::exit_cannot_execute);
}

}  // namespace cronx::runner
