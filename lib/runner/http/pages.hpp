#pragma once

#include <memory>
#include <string_view>

#include "runner/http/metrics.hpp"
#include "runner/runner.hpp"
#include "system/network.hpp"

namespace cronx::runner {

/// The listener that serves /health and /metrics.
class Pages final : public Listener {
public:
  /// Throws Failure if it cannot listen at `address`.
  Pages(sys::Network& network, std::string_view address, Runner& runner, const JobBoard& board);

  void on_event(const Event& event) override;

private:
  sys::HttpPage page_at(std::string_view path) const;

  Runner& runner_;
  const JobBoard& board_;
  RunnerHealth health_;
  bool is_announced_ = false;
  bool is_ending_ = false;
  std::unique_ptr<sys::HttpServer> server_;
};

}  // namespace cronx::runner
