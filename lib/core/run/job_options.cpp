#include <cronx/job_options.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <vector>

#include <cronx/error.hpp>
#include <cronx/time.hpp>

#include "core/text/ascii.hpp"
#include "core/text/text.hpp"

namespace cronx {
namespace {

using std::chrono::milliseconds;

/// A setting's value, read in whichever way its option needs.
struct Value {
  const JobOptionInfo& info;
  std::string_view text;
  const Zone& zone;
  std::chrono::sys_seconds now;

  [[noreturn]] void refuse(std::string_view wanted, std::string_view fix = {}) const {
    throw ParseError{
        fmt::format("\"{}\" is not {}", text, wanted), text, {0, text.size()}, std::string{fix}};
  }

  bool on() const {
    if (text != "true" && text != "false") refuse("true or false");
    return text == "true";
  }

  /// The option's `value_name` lists the choices in the order of `Enum`.
  template <typename Enum>
  Enum choice() const {
    const std::vector<std::string_view> words = split(info.value_name, '|');
    const auto found = std::ranges::find(words, lowered(text));
    if (found == words.end()) {
      refuse(fmt::format("one of {}", fmt::join(words, ", ")), closest(text, words).value_or(""));
    }
    return static_cast<Enum>(found - words.begin());
  }

  template <typename Integer>
  Integer number(Integer least) const {
    Integer value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc::result_out_of_range) {
      refuse(fmt::format("between {} and {}", least, std::numeric_limits<Integer>::max()));
    }
    if (error != std::errc{} || end != text.data() + text.size() || value < least) {
      refuse(fmt::format("a whole number of {} or more", least));
    }
    return value;
  }

  milliseconds duration() const { return parse_duration(text); }

  /// As for timeout(1), 0 is no limit. It lets one job of a crontab lift the command line's.
  std::optional<milliseconds> limit() const {
    const milliseconds value = duration();
    return value == milliseconds::zero() ? std::nullopt : std::optional{value};
  }

  std::string name() const {
    if (text.empty()) throw ParseError{"a name cannot be empty"};
    return std::string{text};
  }
};

struct Row {
  JobOptionInfo info;
  void (*set)(JobOptions&, const Value&);
};

constexpr std::array rows{
    Row{{"name", "NAME", "The job's name, in the log and the store; it seeds H and ~"},
        [](JobOptions& job, const Value& value) { job.name = value.name(); }},
    Row{{"overlap", "skip|queue|allow|replace", "When a time comes during a run (default: skip)"},
        [](JobOptions& job, const Value& value) { job.overlap = value.choice<Overlap>(); }},
    Row{{"missed", "once|skip", "When times pass unseen, as in a suspend (default: once)"},
        [](JobOptions& job, const Value& value) { job.missed = value.choice<Missed>(); }},
    Row{{"timeout", "DURATION", "Stop an attempt that takes longer"},
        [](JobOptions& job, const Value& value) { job.timeout = value.limit(); }},
    Row{{"kill-after", "DURATION", "How long a job has between TERM and KILL (default: 10s)"},
        [](JobOptions& job, const Value& value) { job.kill_after = value.duration(); }},
    Row{{"retries", "N", "Try a failed run again, up to N times"},
        [](JobOptions& job, const Value& value) { job.retries = value.number(0); }},
    Row{{"retry-delay", "DURATION", "The wait before a retry, doubled each time (default: 1s)"},
        [](JobOptions& job, const Value& value) { job.retry_delay = value.duration(); }},
    Row{{"jitter", "DURATION", "Start each run late by a random time up to this"},
        [](JobOptions& job, const Value& value) { job.jitter = value.duration(); }},
    Row{{"now", "", "Also run at start"},
        [](JobOptions& job, const Value& value) { job.now = value.on(); }},
    Row{{"max-runs", "N", "Stop after N runs"},
        [](JobOptions& job, const Value& value) { job.max_runs = value.number(std::int64_t{1}); }},
    Row{{"until", "TIME", "Run no time later than this"},
        [](JobOptions& job, const Value& value) {
          job.until = parse_time(value.text, value.zone, value.now, BareDate::end_of_day);
        }},
    Row{{"paused", "", "Start paused; USR1 resumes"},
        [](JobOptions& job, const Value& value) { job.paused = value.on(); }},
    Row{{"on-success", "CMD", "A shell command to run after a run succeeds"},
        [](JobOptions& job, const Value& value) { job.on_success = value.text; }},
    Row{{"on-failure", "CMD", "A shell command to run after a run's last attempt fails"},
        [](JobOptions& job, const Value& value) { job.on_failure = value.text; }},
    Row{{"lock", "", "Fire once between all the runners that share a store"},
        [](JobOptions& job, const Value& value) {
          job.lock = value.on();
          job.catch_up = job.catch_up && job.lock;
        }},
    Row{{"catch-up", "", "At start, run the latest time that no runner was up for; implies --lock"},
        [](JobOptions& job, const Value& value) {
          job.catch_up = value.on();
          job.lock = job.lock || job.catch_up;
        }},
};

constexpr auto infos = [] {
  std::array<JobOptionInfo, rows.size()> all{};
  std::ranges::transform(rows, all.begin(), &Row::info);
  return all;
}();

[[noreturn]] void refuse_unknown(const std::string& name) {
  std::array<std::string_view, rows.size()> names;
  std::ranges::transform(infos, names.begin(), &JobOptionInfo::name);
  throw ParseError{fmt::format("\"{}\" is not a job option; use {}", name, fmt::join(names, ", ")),
                   name,
                   {0, name.size()},
                   std::string{closest(name, names).value_or("")}};
}

}  // namespace

std::span<const JobOptionInfo> job_option_infos() { return infos; }

void apply(JobOptions& options, const JobSetting& setting, const Zone& zone,
           std::chrono::sys_seconds now) {
  const auto row =
      std::ranges::find(rows, setting.name, [](const Row& each) { return each.info.name; });
  if (row == rows.end()) refuse_unknown(setting.name);
  if (!setting.value && !row->info.value_name.empty()) {
    throw ParseError{
        fmt::format("{0} needs a value, as in {0}={1}", setting.name, row->info.value_name),
        setting.name,
        {0, setting.name.size()}};
  }
  try {
    row->set(options,
             {row->info, setting.value ? std::string_view{*setting.value} : "true", zone, now});
  } catch (const ParseError& error) {
    throw ParseError{fmt::format("{}: {}", setting.name, error.what()), error.text(), error.span(),
                     error.fix()};
  }
}

}  // namespace cronx
