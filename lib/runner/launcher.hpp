#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <unordered_map>

#include <cronx/dispatcher.hpp>

#include "runner/events.hpp"

namespace cronx::runner {

/// Starts and signals the processes of firings, and publishes what they write.
class Launcher {
public:
  /// `before_exit` is called before the dispatcher is told that a process has exited.
  /// `logs_output` says that a crontab's output ends up in the log.
  Launcher(sys::Processes& processes, Dispatcher& dispatcher, EventBus& events, bool logs_output,
           sys::Callback before_exit);

  void start_attempt(const JobPointer& job, const Firing& firing);
  /// `output` is what the run wrote.
  void start_hook(const JobPointer& job, const Firing& firing, std::string_view output);
  void terminate(const JobSpec& job, const Firing& firing, Interruption why);
  void kill(const JobSpec& job, const Firing& firing);
  /// Call this when a firing's run has ended.
  void forget(FiringId firing) { announced_.erase(firing); }

private:
  using Spawned = std::expected<sys::ProcessId, std::error_code>;

  /// `run` is as in event::Output.
  sys::ProcessHandlers relays_for(const JobPointer& job, FiringId run);
  sys::OutputHandler make_relay(const JobPointer& job, FiringId run, sys::Stream stream);
  Spawned spawn(FiringId firing, const sys::Program& program, sys::ProcessHandlers handlers);
  void postpone(FiringId firing, std::string_view cause);
  void fail(const JobSpec& job, FiringId firing, const sys::Program& program,
            std::error_code error);

  sys::Processes& processes_;
  Dispatcher& dispatcher_;
  EventBus& events_;
  bool logs_output_;
  sys::Callback before_exit_;
  std::unordered_map<FiringId, sys::ProcessId> running_;
  /// The firings whose start has been published, and which still wait for a process.
  std::set<FiringId> announced_;
  std::uint64_t last_writer_ = 0;
  std::optional<SteadyTime> shortage_noted_at_;
};

}  // namespace cronx::runner
