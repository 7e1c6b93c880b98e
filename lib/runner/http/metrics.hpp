#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runner/job_board.hpp"

namespace cronx::runner {

inline constexpr std::string_view metrics_content_type = "text/plain; version=0.0.4; charset=utf-8";

struct RunnerHealth {
  bool last_reload_worked = true;
  /// Nothing until a store has been asked.
  std::optional<bool> is_store_up{};
};

/// Writes Prometheus's text format a part at a time, so that a page of any size takes little
/// memory. Any one thread may use it.
class MetricsWriter {
public:
  MetricsWriter(JobBoard::Rows rows, RunnerHealth health)
      : rows_(std::move(rows)), health_(health) {}

  /// Returns whether more follows.
  bool write_part(std::string& out);

private:
  JobBoard::Rows rows_;
  RunnerHealth health_;
  std::size_t family_ = 0;
  std::size_t row_ = 0;
};

}  // namespace cronx::runner
