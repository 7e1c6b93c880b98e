#pragma once

// All that happens in a runner, as one stream of events. The log, kept output, metrics, pings,
// `cronx jobs` and the store's records are each a listener to it. What an event refers to lives
// only until the listener returns.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "runner/job_spec.hpp"
#include "runner/roster.hpp"

namespace cronx::runner {

namespace event {

/// A list of jobs is in force. `Scheduled` follows for each job that is new or changed.
struct Loaded {
  std::span<const Roster::Entry> jobs;
  Zone zone;
};
struct Scheduled {
  const JobSpec& job;
  std::optional<std::chrono::sys_seconds> next;
  bool paused;
};
struct Reloaded {
  std::string_view path;
  std::int64_t jobs;
  std::int64_t added;
  std::int64_t changed;
  std::int64_t removed;
  /// No job has times left, and the runner waits for the next reload.
  bool is_waiting;
};
/// The old jobs stay in force. The message is safe to print.
struct ReloadFailed {
  std::string message;
};

// Every due time has exactly one of these three outcomes: the Started of a first attempt, Skipped,
// or a place in the count of Missed.

struct Started {
  const JobSpec& job;
  const Firing& firing;
};
struct Skipped {
  const JobSpec& job;
  const Firing& firing;
  SkipReason reason;
  /// The host that has the time, or whose run is still going. Empty if the store did not say.
  std::string host{};
};
struct Missed {
  const JobSpec& job;
  const Due& due;
  /// Whether `due.time` fires.
  bool fires;
  /// Whether the times passed before this runner was up.
  bool before_start = false;
};

struct Queued {
  const JobSpec& job;
  const Firing& firing;
};
/// An attempt has its process.
struct Spawned {
  const JobSpec& job;
  const Firing& firing;
  sys::ProcessId process;
};
/// What a job or its hook has written. From a crontab's it is whole lines, but for a very long one
/// or the last.
struct Output {
  const JobSpec& job;
  /// The run that it is part of, or 0 if a hook wrote it.
  FiringId run;
  sys::Stream stream;
  /// Differs for each stream of each process.
  std::uint64_t writer;
  std::string_view text;
  /// The line ends here, though the job wrote no newline.
  bool ends_line;
};
struct Stopping {
  const JobSpec& job;
  const Firing& firing;
  Interruption why;
};
struct Killed {
  const JobSpec& job;
  const Firing& firing;
};
struct Retrying {
  const JobSpec& job;
  const Firing& firing;
  std::chrono::milliseconds delay;
};
struct Ended {
  const JobSpec& job;
  const Firing& firing;
  std::optional<std::chrono::sys_seconds> next;
};
struct HookEnded {
  const JobSpec& job;
  const Firing& firing;
  int status;
};

struct ClockStepped {
  std::chrono::seconds step;
};
struct PauseToggled {
  bool paused;
};
/// An operator has paused or resumed one job.
struct JobPaused {
  const Roster::Entry& entry;
  bool paused;
  std::optional<std::chrono::sys_seconds> next;
};
/// The store has answered for the first time, or has stopped or begun to.
struct StoreHealth {
  bool is_up;
};
struct Listening {
  std::string address;
};
struct ShuttingDown {
  std::string_view cause;
  std::span<const JobPointer> running;
  std::optional<std::chrono::milliseconds> grace;
};
/// No times are left.
struct Done {};
/// The jobs are over, and listeners have until `deadline` to deliver what they hold.
struct WindingUp {
  SteadyTime deadline;
};
/// The runner will wait no longer for them.
struct DeliveryAbandoned {};

// The messages of these two are safe to print.

struct Note {
  std::string message;
};
struct Error {
  /// Empty if it is about the runner.
  std::string job;
  std::string message;
  /// The run that has failed because of it, if any.
  FiringId run = 0;
};

}  // namespace event

using Event =
    std::variant<event::Loaded, event::Scheduled, event::Reloaded, event::ReloadFailed,
                 event::Started, event::Skipped, event::Missed, event::Queued, event::Spawned,
                 event::Output, event::Stopping, event::Killed, event::Retrying, event::Ended,
                 event::HookEnded, event::ClockStepped, event::PauseToggled, event::JobPaused,
                 event::StoreHealth, event::Listening, event::ShuttingDown, event::Done,
                 event::WindingUp, event::DeliveryAbandoned, event::Note, event::Error>;

/// A listener must not block, because the schedule waits for it.
class Listener {
public:
  virtual ~Listener() = default;
  virtual void on_event(const Event& event) = 0;
  /// Whether the runner should wait a little before it exits. A listener that stops delivering
  /// must ask the runner for a turn.
  [[nodiscard]] virtual bool is_delivering() const { return false; }
};

/// Hands each event to every listener, in the order in which they subscribed.
class EventBus {
public:
  /// The listener must live for as long as events are published.
  void subscribe(Listener& listener) { listeners_.push_back(&listener); }

  void publish(const Event& event) const {
    for (Listener* const listener : listeners_) listener->on_event(event);
  }

  [[nodiscard]] bool is_delivering() const {
    return std::ranges::any_of(listeners_, &Listener::is_delivering);
  }

private:
  std::vector<Listener*> listeners_;
};

}  // namespace cronx::runner
