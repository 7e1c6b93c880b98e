#pragma once

#include <poll.h>

#include <cstddef>
#include <string>
#include <unordered_map>

#include "core/os/descriptor.hpp"
#include "runner/outlet.hpp"

namespace cronx::cli {

/// Carries jobs' output from pipes to one Outlet, a line at a time. Memory stays bounded because
/// reading stops while the outlet is behind, which blocks the jobs that write.
class Relay {
public:
  struct Inlet {
    Outlet::Writer id = 0;
    /// For the job. The pipe is read until every copy of this is closed.
    Descriptor write_end{};
  };

  explicit Relay(Outlet& outlet);

  /// Throws std::system_error.
  Inlet open(std::string label);
  /// Passes on all that a process left behind when it exited, a last line with no newline included.
  void drain(Outlet::Writer id);
  /// The same for every pipe, which is then closed.
  void drain_all();

  pollfd interest() const;
  /// Reads a little from each pipe that has something, so that a flood from one starves no other.
  void attend();

private:
  struct Pipe {
    Descriptor read_end;
    std::string label;
    std::string partial_line{};
    std::size_t filler = 0;
  };

  /// How many bytes were read, or 0 at the end of the pipe, which is then gone.
  ssize_t read_some(Outlet::Writer id, Pipe& pipe);
  void finish_line(Outlet::Writer id, Pipe& pipe);
  void close(Outlet::Writer id);

  Outlet& outlet_;
  Descriptor epoll_;
  std::unordered_map<Outlet::Writer, Pipe> pipes_;
  Outlet::Writer last_id_ = 0;
};

}  // namespace cronx::cli
