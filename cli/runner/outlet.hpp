#pragma once

#include <poll.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>

namespace cronx::cli {

/// Standard output or error, written without ever waiting for its reader.
class Outlet {
public:
  /// Tells apart those who write, so that a line that one has left open is not continued by
  /// another.
  using Writer = std::uint64_t;

  explicit Outlet(int descriptor);

  /// Queues a job's output, with `label` before each line. It is never dropped.
  void add_output(Writer writer, std::string_view label, std::string_view text);
  /// Ends the line that `writer` has left open, if there is one.
  void end_line(Writer writer);
  /// Queues one of cronx's own lines. Those that count against the limit are added only if
  /// has_event_room().
  void add_event(std::string line, bool limited);
  bool has_event_room() const;

  /// Writes what the reader will take now.
  void flush();
  /// What to wait for, and what to do when that has happened.
  pollfd interest() const;
  void attend(short happened);

  std::size_t backlog() const { return backlog_; }
  std::uint64_t bytes_written() const { return bytes_written_; }
  /// The reader has gone. All that is added from then on is discarded.
  bool closed() const { return closed_; }
  /// The errno of the first write that failed for another reason, such as a full disk, once. Else
  /// 0.
  int take_failure() { return std::exchange(unreported_failure_, 0); }
  bool has_failed() const { return failed_; }

private:
  struct Chunk {
    std::string text;
    bool limited;
  };

  void push(Chunk chunk);
  void consume(std::size_t count);
  bool write_piece();
  void close();

  int descriptor_;
  bool is_file_;
  std::deque<Chunk> chunks_;
  std::size_t front_written_ = 0;
  std::size_t backlog_ = 0;
  std::size_t limited_backlog_ = 0;
  std::uint64_t bytes_written_ = 0;
  Writer open_line_ = 0;
  bool closed_ = false;
  bool failed_ = false;
  int unreported_failure_ = 0;
};

/// Whether two descriptors lead to one place, as after `2>&1`.
bool same_destination(int first, int second);

}  // namespace cronx::cli
