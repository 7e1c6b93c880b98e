#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>

namespace cronx::sys {

/// Keeps a burst of jobs below the limits on processes: the user's, and those of the control
/// groups. To start jobs until fork fails would not do, because each shell must then fork too.
class ProcessLimit {
public:
  /// Whether one more job may start beside `running` others.
  [[nodiscard]] bool admit(std::size_t running);
  /// Call this when a job has ended.
  void release();

private:
  /// How many jobs may start before the limits must be looked at again.
  std::int64_t credit_ = 0;
  std::chrono::steady_clock::time_point measured_at_{};
  std::deque<std::chrono::steady_clock::time_point> recent_starts_;
};

/// How many descriptors one kind of connection may hold: `wanted`, or fewer under a low limit, so
/// that jobs are never short of pipes because of it.
[[nodiscard]] std::size_t share_of_descriptors(std::size_t wanted);

}  // namespace cronx::sys
