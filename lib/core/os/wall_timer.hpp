#pragma once

#include <chrono>
#include <optional>

#include "core/os/descriptor.hpp"

namespace cronx {

/// A descriptor that becomes readable at a time of the wall clock, and also as soon as that clock
/// is stepped or the machine resumes. Standard C++ cannot wait for a step.
class WallTimer {
public:
  /// Throws std::system_error.
  WallTimer();

  [[nodiscard]] int descriptor() const { return timer_.get(); }

  /// Sets the time, or with none waits only for a step. If the clock has been stepped since the
  /// last call, the descriptor becomes readable at once. Throws std::system_error.
  void set(std::optional<std::chrono::sys_seconds> time);
  /// Call this when the descriptor has become readable. Then read the clock, and call set().
  void acknowledge() { set_to_.reset(); }

private:
  Descriptor timer_;
  std::optional<std::chrono::sys_seconds> set_to_;
  bool reports_steps_ = true;
};

}  // namespace cronx
