#pragma once

// How a job is run, and the words that say so on a command line or in a `# cronx:` comment.
//
//     cronx::JobOptions options;
//     cronx::apply(options, {"timeout", "10m"}, zone, now);
//     cronx::apply(options, {"catch-up"}, zone, now);
//     options.timeout;  // 10 minutes
//     options.lock;     // true, because catching up needs a store

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <cronx/zone.hpp>

namespace cronx {

/// What to do when a time comes while the job is still running.
enum class Overlap { skip, queue, allow, replace };
/// What to do about times that passed unseen, as in a suspend.
enum class Missed { once, skip };

/// How one job is run. Each member is a flag of `cronx run` and a word of a `# cronx:` comment.
struct JobOptions {
  std::string name{};
  Overlap overlap = Overlap::skip;
  Missed missed = Missed::once;
  std::optional<std::chrono::milliseconds> timeout{};
  std::chrono::milliseconds kill_after = std::chrono::seconds{10};
  int retries = 0;
  std::chrono::milliseconds retry_delay = std::chrono::seconds{1};
  std::chrono::milliseconds jitter{};
  bool now = false;
  std::optional<std::int64_t> max_runs{};
  std::optional<std::chrono::sys_seconds> until{};
  bool paused = false;
  std::string on_success{};
  std::string on_failure{};
  bool lock = false;
  bool catch_up = false;
  /// These two paths are kept as they were written.
  std::string cwd{};
  std::string env_file{};
  /// A monitor's URL, which is a secret, or `env:NAME`.
  std::string ping{};
  bool ping_output = false;

  bool operator==(const JobOptions&) const = default;
};

/// One option as a user wrote it: `timeout=10m`, or `paused` with no value.
struct JobSetting {
  std::string name;
  std::optional<std::string> value{};
};

/// Describes one option, for help, manuals and completions.
struct JobOptionInfo {
  std::string_view name;
  /// What help shows for the value, such as `DURATION` or `once|skip`. Empty for a switch.
  std::string_view value_name;
  std::string_view help;
  /// The only values that it takes. Empty if it is not a choice.
  std::span<const std::string_view> choices{};
  /// Whether the value is a shell command.
  bool takes_command = false;
  /// Whether it is the path of a file, or of a folder.
  bool takes_file = false;
  bool takes_folder = false;
};

/// Every option, in the order of the help.
[[nodiscard]] std::span<const JobOptionInfo> job_option_infos();

/// Sets one option. A time is read in `zone`, and a switch also takes `true` or `false`. Throws
/// ParseError, whose text() is the name or the value that is at fault.
void apply(JobOptions& options, const JobSetting& setting, const Zone& zone,
           std::chrono::sys_seconds now);

}  // namespace cronx
