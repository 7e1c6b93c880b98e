#pragma once

#include <poll.h>

#include <chrono>
#include <optional>
#include <vector>

#include <cronx/timetable.hpp>

#include "core/os/descriptor.hpp"

namespace cronx::cli {

/// Where the runner sleeps. From its construction on, the signals that a runner answers no longer
/// act by themselves, and are collected here.
class Waiter {
public:
  Waiter();

  /// Sleeps until `wake` by the wall clock or `deadline` by the steady one, or until the clock is
  /// stepped, the machine resumes, or something happens to one of `interests`. Returns the signals
  /// that have come.
  std::vector<int> wait(std::vector<pollfd>& interests,
                        std::optional<std::chrono::sys_seconds> wake,
                        std::optional<SteadyTime> deadline);

private:
  /// False if the clock has been stepped since the timer was last set.
  bool set_timer(std::chrono::sys_seconds wake);
  std::vector<int> read_signals();

  Descriptor signals_;
  Descriptor timer_;
  std::optional<std::chrono::sys_seconds> timer_set_to_;
};

/// Puts /dev/null where standard input, output or error is closed, so that no other file takes its
/// number.
void fill_standard_descriptors();

}  // namespace cronx::cli
