#pragma once

// The cron daemon of this machine, and what it asks of a file besides its text.

#include <optional>
#include <string>
#include <vector>

#include <cronx/crontab.hpp>

namespace cronx {

/// Whether `path` is /etc/crontab or a file of /etc/cron.d.
[[nodiscard]] bool is_in_system_place(const std::string& path);

/// The dialect of the first `cron` or `crond` in PATH or the system's folders, and `vixie` if there
/// is none. No program is run to find out.
[[nodiscard]] Dialect installed_cron();

/// Why the daemon of `dialect` would pass over the system crontab at `path`. The name counts in any
/// folder called cron.d. The owner, the mode and the users count only for a file that is in its
/// place, since any other may be on its way to another machine.
[[nodiscard]] std::vector<Finding> check_placement(const std::string& path, const Crontab& crontab,
                                                   Dialect dialect);

/// Why run-parts would pass over a script of cron.daily or its like.
[[nodiscard]] std::optional<std::string> why_script_is_skipped(const std::string& path);

}  // namespace cronx
