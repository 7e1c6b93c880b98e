#pragma once

// Where the text of schedules comes from: an expression, a file, a pipe or the user's crontab.

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace cronx {

/// Text that holds schedules, not yet parsed.
struct Source {
  enum class Kind : std::uint8_t { expression, file, system_file, installed_crontab };

  Kind kind;
  /// For messages: a path, `<stdin>`, `<crontab>` or `<expression>`.
  std::string name;
  std::string text;
  /// Empty unless it was read from a named file.
  std::string path{};

  [[nodiscard]] static Source from_expression(std::string expression);
  [[nodiscard]] bool is_blank() const;
  [[nodiscard]] bool is_run_by_system() const {
    return kind == Kind::system_file || kind == Kind::installed_crontab;
  }
};

/// Reads a crontab; `-` is standard input. `system` says that it has a user column, which
/// /etc/crontab and the files of /etc/cron.d have in any case. Throws Failure.
[[nodiscard]] Source read_source(const std::string& path, bool system);

/// `paths`, with each folder replaced by the crontabs in it: its files but for hidden ones, and the
/// copies that editors and packages leave. Throws Failure.
[[nodiscard]] std::vector<std::string> crontab_files(const std::vector<std::string>& paths);

/// What `crontab -l` prints. It is blank if the user has no crontab, or the system no such program.
[[nodiscard]] Source read_installed_crontab();

/// Whether standard input is open, and is not a terminal.
[[nodiscard]] bool standard_input_is_redirected();

/// Waits up to `timeout` for standard input to have text or to end, and says whether it did.
[[nodiscard]] bool standard_input_ready(std::chrono::milliseconds timeout);

}  // namespace cronx
