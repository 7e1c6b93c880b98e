#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>

#include "core/os/descriptor.hpp"
#include "system/linux/event_loop.hpp"

namespace cronx::sys {

/// Reads the pipes of the jobs whose output goes to one stream. Memory stays bounded because
/// reading stops while that stream is behind, which blocks the jobs that write.
class PipeReader {
public:
  using PipeId = std::uint64_t;

  struct WriteEnd {
    PipeId id = 0;
    /// The pipe is read until every copy of this is closed.
    Descriptor descriptor{};
  };

  PipeReader(EventLoop& loop, OutputStream& destination);

  /// Throws std::system_error.
  WriteEnd open(OutputHandler handler);
  /// Passes on all that a process left in a pipe when it exited.
  void drain(PipeId id);
  /// Forgets a pipe without reading it.
  void close(PipeId id);
  /// Drains and closes every pipe.
  void close_all();

private:
  struct Pipe {
    Descriptor read_end;
    OutputHandler handler;
    /// How many of the bytes in it were put there to make it full.
    std::size_t filler = 0;
  };

  bool is_paused() const;
  void read_ready_pipes();
  /// Returns what read(2) did. After 0 the pipe is gone.
  ssize_t read_some(PipeId id, Pipe& pipe);

  OutputStream& destination_;
  /// With the pipes in an epoll set of their own, pausing costs the same for any number of them.
  Descriptor epoll_;
  ReadWatch watch_;
  std::unordered_map<PipeId, Pipe> pipes_;
  PipeId last_id_ = 0;
};

}  // namespace cronx::sys
