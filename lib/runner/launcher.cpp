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
                   bool logs_output, sys::Callback before_exit)
    : processes_(processes),
      dispatcher_(dispatcher),
      events_(events),
      logs_output_(logs_output),
      before_exit_(std::move(before_exit)) {}

void Launcher::start_attempt(const JobPointer& job, const Firing& firing) {
  if (!processes_.has_room()) {
    postpone(firing.id, near_limit);
    return;
  }
  // A start is published once it is certain. But a job that writes straight to cronx's streams
  // could get its output in first, so that one's start is published beforehand.
  const bool is_relayed = is_output_captured(*job, firing);
  const auto program = attempt_program(*job, firing);
  if ((!is_relayed || !program) && announced_.insert(firing.id).second) {
    events_.publish(event::Started{*job, firing});
  }
  if (!program) {
    announced_.erase(firing.id);
    events_.publish(event::Error{job->name, program.error(), firing.id});
    dispatcher_.exited(firing.id, sys::exit_cannot_execute);
    return;
  }
  sys::ProcessHandlers handlers = is_relayed ? relays_for(job, firing.id) : sys::ProcessHandlers{};
  // Whoever asked for the run gets its two streams apart, as from any command.
  if (firing.cause == Cause::manual) handlers.keeps_streams_apart = true;
  const Spawned process = spawn(firing.id, *program, std::move(handlers));
  if (!process && sys::is_shortage(process.error())) {
    postpone(firing.id, process.error().message());
    return;
  }
  announced_.erase(firing.id);
  if (is_relayed) events_.publish(event::Started{*job, firing});
  if (process) {
    events_.publish(event::Spawned{*job, firing, *process});
  } else {
    fail(*job, firing.id, *program, process.error());
  }
}

void Launcher::start_hook(const JobPointer& job, const Firing& firing, std::string_view output) {
  if (!processes_.has_room()) {
    postpone(firing.id, near_limit);
    return;
  }
  const sys::Program program = hook_program(*job, firing, std::string{output});
  const Spawned process =
      spawn(firing.id, program, job->line ? relays_for(job, 0) : sys::ProcessHandlers{});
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

Launcher::Spawned Launcher::spawn(FiringId firing, const sys::Program& program,
                                  sys::ProcessHandlers handlers) {
  handlers.on_exit = [this, firing](int status) {
    running_.erase(firing);
    before_exit_();
    dispatcher_.exited(firing, status);
  };
  const Spawned process = processes_.spawn(program, std::move(handlers));
  if (process) running_.emplace(firing, *process);
  return process;
}

sys::ProcessHandlers Launcher::relays_for(const JobPointer& job, FiringId run) {
  const bool is_logged = logs_output_ && job->line;
  return {.on_out = make_relay(job, run, sys::Stream::out),
          .on_err = make_relay(job, run, sys::Stream::err),
          .keeps_streams_apart = is_logged,
          .goes_to_err = is_logged};
}

sys::OutputHandler Launcher::make_relay(const JobPointer& job, FiringId run, sys::Stream stream) {
  const std::uint64_t writer = ++last_writer_;
  if (!job->line) {
    return [this, job, run, stream, writer](std::string_view bytes, bool /*at_end*/) {
      if (!bytes.empty()) events_.publish(event::Output{*job, run, stream, writer, bytes, false});
    };
  }
  // A crontab's jobs share the streams, so part of a line is held back until the rest has come.
  return [this, job, run, stream, writer, held = std::string{}, is_open = false](
             std::string_view bytes, bool at_end) mutable {
    const std::size_t line_end = bytes.rfind('\n');
    const std::size_t size_before = held.size();
    held += bytes;
    std::size_t ready = 0;
    if (at_end) {
      ready = held.size();
    } else if (line_end != std::string_view::npos) {
      ready = size_before + line_end + 1;
    } else if (held.size() >= longest_held_line) {
      ready = size_in_whole_characters(held);
    }
    if (ready == 0 && !(at_end && is_open)) return;
    const std::string text = std::exchange(held, held.substr(ready));
    is_open = !at_end && text[ready - 1] != '\n';
    events_.publish(
        event::Output{*job, run, stream, writer, std::string_view{text}.substr(0, ready), at_end});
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
      fmt::format("cannot run \"{}\": {}", printable(program.words.front()), error.message()),
      firing});
  const bool is_missing = error == std::errc::no_such_file_or_directory;
  dispatcher_.exited(firing, is_missing ? sys::exit_not_found : sys::exit_cannot_execute);
}

}  // namespace cronx::runner
