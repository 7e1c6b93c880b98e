#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <cronx/actions.hpp>

#include "render/json.hpp"
#include "render/style.hpp"
#include "runner/job.hpp"
#include "runner/outlet.hpp"

namespace cronx::cli {

struct LogOptions {
  bool json = false;
  bool quiet = false;
  Style style{};
};

enum class Level { info, success, warning, failure };

/// One line of the log. docs/running.md lists the events and their keys.
struct Event {
  std::string_view name;
  Level level;
  /// Empty when it is about the runner.
  std::string job;
  /// Safe to print.
  std::string message;
  std::vector<JsonMember> details{};
};

/// The runner's own events, for people or as JSON.
class Log {
public:
  /// What becomes of an event if the reader is far behind. `never` is for what is said once, at
  /// start.
  enum class Loss { counted, never };

  Log(Outlet& outlet, LogOptions options, Zone zone);

  void write(const Event& event, Loss loss = Loss::counted);
  /// Tells how many were dropped, once there is room again.
  void report_dropped();

private:
  void emit(const Event& event, bool limited);
  std::string text_line(const Event& event, WallTime time) const;
  std::string json_line(const Event& event, WallTime time) const;

  Outlet& outlet_;
  LogOptions options_;
  Zone zone_;
  bool terminal_;
  std::int64_t dropped_ = 0;
};

}  // namespace cronx::cli
