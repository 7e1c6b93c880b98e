#pragma once

// What each monitor wants to be told about a run.

#include <chrono>
#include <cstddef>
#include <expected>
#include <optional>
#include <string>

#include "runner/job_spec.hpp"
#include "system/network.hpp"

namespace cronx::runner {

/// No monitor is sent more output than this. It is what a self-hosted healthchecks keeps.
inline constexpr std::size_t most_output_sent = 10'000;

/// All that a monitor may learn of a run.
struct RunNews {
  enum class Kind { start, success, failure };

  Kind kind;
  /// A UUID, which pairs a start with its result.
  std::string run_id;
  int status = 0;
  std::chrono::milliseconds duration{};
  /// Empty unless the user has asked for it to be sent.
  std::string output{};
};

/// Where a job's `ping` leads now. The error quotes no part of the URL.
[[nodiscard]] std::expected<sys::Url, std::string> monitor_url(const JobSpec& job);

/// The request in the protocol that the URL's shape shows. Nothing if that has no such message.
[[nodiscard]] std::optional<sys::HttpRequest> request_for(sys::Url url, const RunNews& news);

}  // namespace cronx::runner
