#pragma once

// An anacrontab looks much like a crontab, but its jobs have periods and no times.

#include <optional>
#include <string>
#include <string_view>

namespace cronx {

/// A line of the form `period delay name command`, as views into it.
struct AnacronLine {
  /// A number of days, or a word such as `@monthly`.
  std::string_view period;
  /// In minutes.
  std::string_view delay;
  std::string_view name;
};

std::optional<AnacronLine> read_anacron_line(std::string_view line);

bool has_valid_times(const AnacronLine& line);
/// When anacron runs it, to follow "runs".
std::string describe_times(const AnacronLine& line);
/// Says what kind of line this is, and when anacron runs it.
std::string describe(const AnacronLine& line);

/// Whether `text` has what only an anacrontab has, since a crontab's line that lacks three fields
/// has the same shape as anacron's.
bool is_anacrontab(std::string_view text);

}  // namespace cronx
