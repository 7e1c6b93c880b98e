#pragma once

// All that a running runner asks of the operating system. Nothing here blocks: what takes time is
// answered by a callback. Callbacks run one at a time on the event loop's thread, and never from
// inside the call that set them up. linux_system.hpp has the real thing, and the tests have a
// scripted one.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <cronx/timetable.hpp>

namespace cronx::sys {

using Callback = std::move_only_function<void()>;

/// The statuses that a shell gives.
inline constexpr int exit_cannot_execute = 126;
inline constexpr int exit_not_found = 127;
constexpr int exit_after_signal(int number) { return 128 + number; }

/// Calls back once, at a time of the steady clock. Each set() replaces the one before.
class Timer {
public:
  virtual ~Timer() = default;
  /// Nothing cancels it. A time that has passed is served after the events that are waiting.
  virtual void set(std::optional<SteadyTime> time) = 0;
};

/// Calls back at a time of the wall clock, and also when that clock is stepped or the machine
/// resumes. It must be set again after each call.
class Alarm {
public:
  virtual ~Alarm() = default;
  virtual void set(std::optional<std::chrono::sys_seconds> time) = 0;
};

/// Calls back when a path has come to hold something else, and its writer has finished. For a
/// folder, that is a change to its entries.
class FileWatch {
public:
  virtual ~FileWatch() = default;
  /// Replaces the paths. Call it again before each reading, since a path may lead elsewhere by
  /// then.
  virtual std::error_code watch(const std::vector<std::string>& paths) = 0;
};

/// A thread for calls that block. Destroying it does not wait for one that is under way.
class Worker {
public:
  virtual ~Worker() = default;
  /// Runs `work` on the thread, and then `done` on the loop. `work` must own all that it uses, and
  /// must not throw. Submit nothing more until `done` is called.
  virtual void submit(Callback work, Callback done) = 0;
};

struct Signal {
  int number;
  /// Whether a key sent it, and not another process.
  bool from_terminal = false;
};

enum class Stream { out, err };

/// Standard output or error, written without ever waiting for its reader.
class OutputStream {
public:
  struct State {
    /// The bytes that wait for the reader.
    std::size_t backlog = 0;
    /// The bytes that have left the backlog, whether they were written or lost.
    std::uint64_t consumed = 0;
    /// The reader has gone, and all that is written from then on is lost.
    bool closed = false;
    /// The first write that failed for another reason, such as a full disk.
    std::error_code failure{};
    bool has_lost_output = false;
  };

  virtual ~OutputStream() = default;
  virtual void write(std::string_view text) = 0;
  [[nodiscard]] virtual State state() const = 0;
  [[nodiscard]] virtual bool is_terminal() const = 0;
  /// Adds a callback for when the reader takes some of the backlog or goes, or a write fails.
  virtual void on_change(Callback callback) = 0;
};

struct Program {
  std::vector<std::string> words;
  /// These are added to cronx's own environment.
  std::map<std::string, std::string> variables{};
  std::string input{};
  /// Empty for cronx's own.
  std::string directory{};
};

using ProcessId = int;

/// What to do with the bytes of one of a process's streams. The flag says that the process has
/// ended or closed the stream. More can follow even then, from a process that it left behind.
using OutputHandler = std::move_only_function<void(std::string_view bytes, bool at_end)>;

struct ProcessHandlers {
  /// Is given the exit status, or 128 + n after signal n, once all that it wrote has been handled.
  std::move_only_function<void(int status)> on_exit{};
  /// Without these, the process writes straight to cronx's own streams. With them, it is read only
  /// as fast as cronx's stream of the same kind is. If those two lead to one place, all goes to
  /// `on_out`, which keeps the order in which it was written.
  OutputHandler on_out{};
  OutputHandler on_err{};
  /// Gives `on_err` its share even then, at the cost of that order.
  bool keeps_streams_apart = false;
  /// Both streams end up in cronx's standard error, and are read as fast as that is.
  bool goes_to_err = false;
};

/// The runner's children. Each leads a session of its own.
class Processes {
public:
  virtual ~Processes() = default;

  /// Whether another job can start and still leave the running ones room for children of their own.
  [[nodiscard]] virtual bool has_room() = 0;
  [[nodiscard]] virtual std::expected<ProcessId, std::error_code> spawn(
      const Program& program, ProcessHandlers handlers) = 0;

  /// Sends TERM to the process's group. It then counts as ended only when the whole group has gone.
  virtual std::error_code terminate(ProcessId process) = 0;
  virtual std::error_code kill(ProcessId process) = 0;
  /// Hands what is in the pipes that are still open to their handlers at once, and closes them.
  virtual void close_pipes() = 0;

  /// One word by which other programs on this machine can tell whether the process is still alive.
  /// Empty if the system does not say enough.
  [[nodiscard]] virtual std::string identify(ProcessId process) = 0;
};

/// Whether spawn() failed for want of something that the end of another process may free.
inline bool is_shortage(std::error_code error) {
  return error == std::errc::resource_unavailable_try_again ||
         error == std::errc::too_many_files_open ||
         error == std::errc::too_many_files_open_in_system || error == std::errc::not_enough_memory;
}

/// The things that it makes must not outlive it. It throws std::system_error if it cannot make one.
class System {
public:
  virtual ~System() = default;

  [[nodiscard]] virtual Moment now() = 0;
  [[nodiscard]] virtual std::uint64_t random() = 0;
  [[nodiscard]] virtual std::string host_name() = 0;

  [[nodiscard]] virtual std::unique_ptr<Timer> make_timer(Callback callback) = 0;
  [[nodiscard]] virtual std::unique_ptr<Alarm> make_alarm(Callback callback) = 0;
  [[nodiscard]] virtual std::unique_ptr<FileWatch> make_file_watch(Callback callback) = 0;
  [[nodiscard]] virtual std::unique_ptr<Worker> make_worker() = 0;

  /// From here on TERM, INT and QUIT go to `handler`, and so do HUP, USR1 and USR2, even those that
  /// came earlier.
  virtual void on_signal(std::move_only_function<void(Signal)> handler) = 0;

  [[nodiscard]] virtual Processes& processes() = 0;
  /// When the two lead to one place, as after `2>&1`, they are one object.
  [[nodiscard]] virtual OutputStream& output(Stream stream) = 0;
};

}  // namespace cronx::sys
