// A new job option is a member of JobOptions and a row of `option_rows`. The flag of `cronx run`,
// the word of a `# cronx:` comment, the help, the manual and the completions all follow from those.

#include <cronx/job_options.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <memory>

#include <cronx/error.hpp>
#include <cronx/time.hpp>

#include "core/text/ascii.hpp"
#include "core/text/name_list.hpp"
#include "core/text/name_table.hpp"
#include "core/text/text.hpp"

namespace cronx {
namespace {

constexpr auto overlap_names = name_table<Overlap>({{Overlap::skip, "skip"},
                                                    {Overlap::queue, "queue"},
                                                    {Overlap::allow, "allow"},
                                                    {Overlap::replace, "replace"}});
constexpr auto missed_names = name_table<Missed>({{Missed::once, "once"}, {Missed::skip, "skip"}});

/// A setting's value, read in whichever way its option needs.
struct SettingValue {
  std::string_view text;
  const Zone& zone;
  std::chrono::sys_seconds now;

  [[noreturn]] void refuse(std::string_view wanted, std::string_view fix = {}) const {
    throw ParseError{
        fmt::format("\"{}\" is not {}", text, wanted), text, {0, text.size()}, std::string{fix}};
  }

  bool boolean() const {
    if (text != "true" && text != "false") refuse("true or false");
    return text == "true";
  }

  template <typename Enum, std::size_t Size>
  Enum choice(const NameTable<Enum, Size>& table) const {
    if (const auto value = table.value_of(lowered(text))) return *value;
    const auto names = table.names();
    refuse(fmt::format("one of {}", fmt::join(names, ", ")), closest(text, names).value_or(""));
  }

  template <typename Integer>
  Integer number(Integer least) const {
    Integer value{};
    const char* const last = std::to_address(text.end());
    const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
    if (error == std::errc::result_out_of_range) {
      refuse(fmt::format("between {} and {}", least, std::numeric_limits<Integer>::max()));
    }
    if (error != std::errc{} || end != last || value < least) {
      refuse(fmt::format("a whole number of {} or more", least));
    }
    return value;
  }

  std::chrono::milliseconds duration() const { return parse_duration(text); }

  /// As for timeout(1), 0 is no limit. It lets one job of a crontab lift the command line's.
  std::optional<std::chrono::milliseconds> limit() const {
    const std::chrono::milliseconds value = duration();
    if (value == std::chrono::milliseconds::zero()) return std::nullopt;
    return value;
  }

  std::string name() const {
    if (text.empty()) throw ParseError{"a name cannot be empty"};
    return std::string{text};
  }

  /// The value is a secret, so the error neither quotes it nor points at it.
  std::string monitor() const {
    const std::string scheme = lowered(text.substr(0, text.find("://")));
    const bool is_url = text.contains("://") && (scheme == "http" || scheme == "https");
    const bool is_variable = text.starts_with("env:") && is_variable_name(text.substr(4));
    if (!text.empty() && !is_url && !is_variable)
      throw ParseError{"give a URL that begins with https:// or http://, or env:NAME"};
    return std::string{text};
  }
};

struct OptionRow {
  JobOptionInfo info;
  void (*set)(JobOptions&, const SettingValue&);
};

template <const auto& Table>
constexpr JobOptionInfo choice_info(std::string_view name, std::string_view help) {
  return {.name = name,
          .value_name = alternatives_in<Table>(),
          .help = help,
          .choices = names_in<Table>};
}

constexpr JobOptionInfo command_info(std::string_view name, std::string_view help) {
  return {.name = name, .value_name = "CMD", .help = help, .takes_command = true};
}

constexpr auto option_rows = std::to_array<OptionRow>({
    {{"name", "NAME", "The job's name, in the log and the store; it seeds H and ~"},
     [](JobOptions& job, const SettingValue& value) { job.name = value.name(); }},
    {choice_info<overlap_names>("overlap", "When a time comes during a run (default: skip)"),
     [](JobOptions& job, const SettingValue& value) { job.overlap = value.choice(overlap_names); }},
    {choice_info<missed_names>("missed", "When times pass unseen, as in a suspend (default: once)"),
     [](JobOptions& job, const SettingValue& value) { job.missed = value.choice(missed_names); }},
    {{"timeout", "DURATION", "Stop an attempt that takes longer"},
     [](JobOptions& job, const SettingValue& value) { job.timeout = value.limit(); }},
    {{"kill-after", "DURATION", "How long a job has between TERM and KILL (default: 10s)"},
     [](JobOptions& job, const SettingValue& value) { job.kill_after = value.duration(); }},
    {{"retries", "N", "Try a failed run again, up to N times"},
     [](JobOptions& job, const SettingValue& value) { job.retries = value.number(0); }},
    {{"retry-delay", "DURATION", "The wait before a retry, doubled each time (default: 1s)"},
     [](JobOptions& job, const SettingValue& value) { job.retry_delay = value.duration(); }},
    {{"jitter", "DURATION", "Start each run late by a random time up to this"},
     [](JobOptions& job, const SettingValue& value) { job.jitter = value.duration(); }},
    {{"now", "", "Also run at start"},
     [](JobOptions& job, const SettingValue& value) { job.now = value.boolean(); }},
    {{"max-runs", "N", "Stop after N runs"},
     [](JobOptions& job, const SettingValue& value) {
       job.max_runs = value.number(std::int64_t{1});
     }},
    {{"until", "TIME", "Run no time later than this"},
     [](JobOptions& job, const SettingValue& value) {
       job.until = parse_time(value.text, value.zone, value.now, BareDate::end_of_day);
     }},
    {{"paused", "", "Start paused; USR1 resumes"},
     [](JobOptions& job, const SettingValue& value) { job.paused = value.boolean(); }},
    {command_info("on-success", "A shell command to run after a run succeeds"),
     [](JobOptions& job, const SettingValue& value) { job.on_success = value.text; }},
    {command_info("on-failure", "A shell command to run after a run's last attempt fails"),
     [](JobOptions& job, const SettingValue& value) { job.on_failure = value.text; }},
    {{.name = "cwd",
      .value_name = "DIR",
      .help = "The job's working directory",
      .takes_folder = true},
     [](JobOptions& job, const SettingValue& value) { job.cwd = value.text; }},
    {{.name = "env-file",
      .value_name = "FILE",
      .help = "Read NAME=value lines into its environment before each run",
      .takes_file = true},
     [](JobOptions& job, const SettingValue& value) { job.env_file = value.text; }},
    {{"ping", "URL", "Report each run to a monitor; env:NAME takes the URL from a variable"},
     [](JobOptions& job, const SettingValue& value) { job.ping = value.monitor(); }},
    {{"ping-output", "", "Also send the monitor the end of the output"},
     [](JobOptions& job, const SettingValue& value) { job.ping_output = value.boolean(); }},
    {{"lock", "", "Fire once between all the runners that share a store"},
     [](JobOptions& job, const SettingValue& value) {
       job.lock = value.boolean();
       job.catch_up = job.catch_up && job.lock;
     }},
    {{"catch-up", "", "At start, run the latest time that no runner was up for; implies --lock"},
     [](JobOptions& job, const SettingValue& value) {
       job.catch_up = value.boolean();
       job.lock = job.lock || job.catch_up;
     }},
});

constexpr auto option_infos = [] {
  std::array<JobOptionInfo, option_rows.size()> all{};
  std::ranges::transform(option_rows, all.begin(), &OptionRow::info);
  return all;
}();

const OptionRow& option_row(const std::string& name) {
  for (const OptionRow& row : option_rows) {
    if (row.info.name == name) return row;
  }
  std::array<std::string_view, option_infos.size()> names;
  std::ranges::transform(option_infos, names.begin(), &JobOptionInfo::name);
  throw ParseError{fmt::format("\"{}\" is not a job option; use {}", name, fmt::join(names, ", ")),
                   name,
                   {0, name.size()},
                   std::string{closest(name, names).value_or("")}};
}

}  // namespace

std::span<const JobOptionInfo> job_option_infos() { return option_infos; }

void apply(JobOptions& options, const JobSetting& setting, const Zone& zone,
           std::chrono::sys_seconds now) {
  const OptionRow& row = option_row(setting.name);
  if (!setting.value && !row.info.value_name.empty()) {
    throw ParseError{
        fmt::format("{0} needs a value, as in {0}={1}", setting.name, row.info.value_name),
        setting.name,
        {0, setting.name.size()}};
  }
  try {
    row.set(options, {setting.value ? std::string_view{*setting.value} : "true", zone, now});
  } catch (const ParseError& error) {
    throw ParseError{fmt::format("{}: {}", setting.name, error.what()), error.text(), error.span(),
                     error.fix()};
  }
}

}  // namespace cronx
