#pragma once

// The side of `cronx jobs`. These calls block, and throw Failure.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/control/protocol.hpp"

namespace cronx::control {

/// What runners have to say besides their jobs.
struct Receiver {
  std::function<void(std::string_view bytes)> on_out;
  std::function<void(std::string_view bytes)> on_err;
  /// The line is safe to print.
  std::function<void(std::string_view line)> on_note;
};

/// The jobs of this user's runners, or of the one with `pid`. It throws if no runner answers.
[[nodiscard]] std::vector<JobStatus> list_jobs(std::optional<int> pid, const Receiver& receiver);

struct Answer {
  int exit_status = 0;
  /// After a pause or a resume, the job as it is now.
  std::vector<JobStatus> jobs{};
};

/// Sends the request to the one runner that has its job.
[[nodiscard]] Answer ask_runner(const Request& request, std::optional<int> pid,
                                const Receiver& receiver);

}  // namespace cronx::control
