#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <cronx/check.hpp>

#include "core/crontab/daemon.hpp"
#include "core/crontab/job_line.hpp"
#include "core/crontab/lines.hpp"

namespace cronx {

/// Finds what a cron daemon would refuse, cut short or pass over in lines that cronx can read. It
/// is given every line of a file, in order.
class DaemonReading {
public:
  /// Unless the daemon `will_run` the file, its errors are only notes on portability.
  DaemonReading(const Daemon& daemon, bool will_run, bool system, std::vector<Finding>& findings)
      : daemon_(daemon), will_run_(will_run), system_(system), findings_(findings) {}

  void read_comment_or_blank(const Line& line);
  void read_variable(const Line& line, const Assignment& variable);
  void read_job(const Line& line, const Job& job);
  /// `text` is the file as it was saved, before any lines were joined.
  void finish(std::string_view text, const CrontabOptions& options);

private:
  /// The line's first `length` bytes are what the daemon must take apart.
  void check_start(const Line& line, std::size_t length);
  void check_ending(const Line& line);
  void check_size(const Line& line);
  void check_quotes(const Line& line, const Assignment& variable);
  void check_fixed_variable(const Line& line, const Assignment& variable);
  void check_continued_lines(std::string_view text, const CrontabOptions& options);

  /// In `message`, `{}` stands for the daemon's name.
  void report(const Line& line, Span span, std::string_view code, std::string_view message,
              std::string fix = {});

  const Daemon& daemon_;
  bool will_run_;
  bool system_;
  std::vector<Finding>& findings_;
  std::size_t jobs_ = 0;
  std::size_t variables_ = 0;
  /// Since the last active line.
  std::size_t comment_bytes_ = 0;
  bool has_reported_ending_ = false;
  bool has_reported_size_ = false;
};

}  // namespace cronx
