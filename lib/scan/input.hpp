#pragma once

// A source's text as jobs, or as findings.

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <cronx/agenda.hpp>
#include <cronx/calendar.hpp>
#include <cronx/crontab.hpp>

#include "scan/source.hpp"

namespace cronx {

/// How the user wants schedules to be read.
struct ReadSettings {
  Dialect dialect = Dialect::cron;
  /// The job's name, which seeds `H` and `~`.
  std::string name{};
  std::optional<DstGap> dst_gap{};
  std::optional<DstRepeat> dst_repeat{};
  /// The zone that times are shown in. Jobs that have no zone of their own also run in it, unless
  /// they come from a file that the system's cron runs.
  std::optional<Zone> zone{};
  /// Whether the errors of a crontab show the lines that they are in.
  bool quotes_lines = true;

  /// The result's seed refers to `name`.
  [[nodiscard]] ParseOptions parse_options() const;
};

/// The errors, warnings and notes on a source. Throws Failure for text that is no crontab at all.
[[nodiscard]] std::vector<Finding> check_source(const Source& source, const ReadSettings& settings,
                                                std::chrono::sys_seconds now);

/// The jobs of a source that has no errors.
class Input {
public:
  /// Throws ParseError for a bad expression, and Failure, listing the errors, for a bad crontab.
  Input(const Source& source, const ReadSettings& settings);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Crontab& crontab() const { return crontab_; }
  [[nodiscard]] const std::vector<Job>& jobs() const { return crontab_.jobs; }
  /// False for one expression, given as an argument or on a line of its own.
  [[nodiscard]] bool is_crontab() const;

  /// The zone that `job` runs in.
  [[nodiscard]] Zone zone_of(const Job& job) const { return job.schedule.zone_or(default_zone_); }
  /// The zone that its times are shown in.
  [[nodiscard]] Zone shown_zone(const Job& job) const {
    return given_zone_ ? *given_zone_ : zone_of(job);
  }
  /// The one zone for what concerns all jobs: that of the settings, else the one that they share,
  /// else the system's.
  [[nodiscard]] Zone shown_zone() const;

  /// The times of all the jobs, each in its own zone. The result refers to this object's jobs.
  [[nodiscard]] Agenda agenda(std::chrono::sys_seconds from, Agenda::Order order) const;
  /// The runs of all the jobs, counted by the days and hours of shown_zone().
  [[nodiscard]] MonthLoad load_in(std::chrono::year_month month) const;
  /// The first run in that month or any later one.
  [[nodiscard]] std::optional<std::chrono::sys_seconds> first_run_from(
      std::chrono::year_month month) const;

private:
  std::string name_;
  Crontab crontab_;
  std::optional<Zone> given_zone_;
  std::optional<Zone> default_zone_;
};

}  // namespace cronx
