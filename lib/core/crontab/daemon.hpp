#pragma once

// The limits of the three system crons, from their source. What a line means to each is in its
// dialect's row.

#include <array>
#include <cstddef>
#include <limits>
#include <string_view>

#include <cronx/dialect.hpp>

namespace cronx {

struct Daemon {
  static constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

  Dialect dialect;
  /// For messages.
  std::string_view name;
  /// What it does with a line that is not valid, to follow its name.
  std::string_view bad_line;
  /// Whether it can drop a whole file for one bad line. If not, it runs the other lines.
  bool drops_whole_file = false;
  bool has_system_crontabs = true;
  bool needs_final_newline = true;
  /// Whether it passes in silence over a line of too few words, such as a lone carriage return.
  bool skips_short_lines = false;
  /// Whether `NAME=` needs its two quotes.
  bool needs_value = false;
  /// Whether it takes only `MAILTO=`, `PATH=` and `SHELL=`, each with one word and no quotes.
  bool has_fixed_variables = false;
  /// In bytes.
  std::size_t longest_command = no_limit;
  std::size_t longest_variable = no_limit;
  /// The number of the last line that may be active, in a system crontab and in a user's.
  std::size_t last_system_line = no_limit;
  std::size_t last_user_line = no_limit;
  /// These three hold for a user's crontab. The last is in bytes, between two active lines.
  std::size_t most_user_jobs = no_limit;
  std::size_t most_user_variables = no_limit;
  std::size_t longest_user_comments = no_limit;
  /// How many active lines it reads for a user other than root.
  std::size_t most_unprivileged_entries = no_limit;
};

inline constexpr auto daemons = std::to_array<Daemon>({
    {.dialect = Dialect::vixie,
     .name = "Debian's cron",
     .bad_line = "can drop the whole file for one bad line",
     .drops_whole_file = true,
     .needs_value = true,
     .longest_command = 998,
     .longest_variable = 998,
     .last_system_line = 10'003,
     .last_user_line = 10'000},
    {.dialect = Dialect::cronie,
     .name = "cronie",
     .bad_line = "skips or misreads a bad line, and runs the others",
     .most_user_jobs = 10'000,
     .most_user_variables = 1'000,
     .longest_user_comments = 32'767},
    {.dialect = Dialect::busybox,
     .name = "busybox",
     .bad_line = "runs a bad line never, or far too often: a value out of range acts as *",
     .has_system_crontabs = false,
     .needs_final_newline = false,
     .skips_short_lines = true,
     .has_fixed_variables = true,
     .most_user_jobs = 65'534,
     .most_unprivileged_entries = 255},
});

/// Null if the dialect is not that of a system cron.
constexpr const Daemon* daemon_of(Dialect dialect) {
  for (const Daemon& daemon : daemons) {
    if (daemon.dialect == dialect) return &daemon;
  }
  return nullptr;
}

}  // namespace cronx
