#pragma once

// The wording of the log. docs/running.md lists the entries and their keys.

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "render/json.hpp"
#include "runner/events.hpp"

namespace cronx::runner {

enum class Level { info, success, warning, failure };

/// One line of the log, before it is written as text or as JSON.
struct LogEntry {
  std::string_view name;
  Level level;
  /// Empty when it is about the runner.
  std::string job;
  /// Safe to print.
  std::string message;
  std::vector<JsonMember> details{};
};

/// The `reason` of a skip in the log and the metrics.
[[nodiscard]] std::string_view name_of(SkipReason reason);

/// Nothing for an event that is not logged.
[[nodiscard]] std::optional<LogEntry> log_entry_for(const Event& event,
                                                    std::chrono::sys_seconds now);

}  // namespace cronx::runner
