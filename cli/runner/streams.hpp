#pragma once

#include <unistd.h>

#include <vector>

#include "runner/outlet.hpp"
#include "runner/relay.hpp"

namespace cronx::cli {

/// One of the runner's own streams, with the jobs' pipes that lead to it.
struct Stream {
  explicit Stream(int descriptor) : outlet(descriptor), relay(outlet) {}

  Outlet outlet;
  Relay relay;
};

/// Standard output and error. When they lead to one place they are one Stream, so that lines stay
/// whole.
class Streams {
public:
  Streams() {
    all_.reserve(2);  // A Relay refers to its Outlet, so neither may move.
    all_.emplace_back(STDOUT_FILENO);
    if (!same_destination(STDOUT_FILENO, STDERR_FILENO)) all_.emplace_back(STDERR_FILENO);
  }

  Stream& out() { return all_.front(); }
  Stream& err() { return all_.back(); }
  auto begin() { return all_.begin(); }
  auto end() { return all_.end(); }

private:
  std::vector<Stream> all_;
};

}  // namespace cronx::cli
