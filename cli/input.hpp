#pragma once

// Where schedules come from: an expression, a file, a pipe or the user's crontab.

#include <optional>
#include <string>

#include <cronx/crontab.hpp>

#include "arguments.hpp"

namespace cronx::cli {

/// Text that holds schedules, not yet parsed.
struct Source {
  enum class Kind { expression, file, system_file, installed_crontab };

  Kind kind;
  /// For messages: a path, `<stdin>`, `<crontab>` or `<expression>`.
  std::string name;
  std::string text;
};

/// The operand, which the command must have. Throws Failure if the shell split or expanded it.
Source expression_source(const Arguments& arguments);
/// `-` is standard input. Throws Failure.
Source file_source(const std::string& path, const Arguments& arguments);
/// The operand, else --file, else piped input, else `crontab -l`. Throws Failure if there is none.
Source find_source(const Arguments& arguments);

/// The zone of a source's jobs, where they have none of their own and one is known: --tz, except
/// for the files that the system's cron runs.
std::optional<Zone> zone_for(const Source& source, const Arguments& arguments);
CrontabOptions crontab_options(const Source& source, const Arguments& arguments);
/// For text that is no crontab at all.
Failure unusable(const Source& source, const ParseError& error);

/// The jobs of a source that has no errors.
class Input {
public:
  /// Throws ParseError for a bad expression, and Failure, listing the errors, for a bad crontab.
  Input(const Source& source, const Arguments& arguments);

  const std::string& name() const { return name_; }
  const Crontab& crontab() const { return crontab_; }
  const std::vector<Job>& jobs() const { return crontab_.jobs; }
  /// False for one expression, given as an argument or on a line of its own.
  bool is_crontab() const;

  /// The zone that `job` runs in.
  Zone zone_of(const Job& job) const { return job.schedule.zone_or(default_zone_); }
  /// The zone that its times are shown in.
  Zone shown_zone(const Job& job) const { return given_zone_ ? *given_zone_ : zone_of(job); }
  /// The one zone for what concerns all jobs: --tz, else the one that they share, else the
  /// system's.
  Zone shown_zone() const;

private:
  std::string name_;
  Crontab crontab_;
  std::optional<Zone> given_zone_;
  std::optional<Zone> default_zone_;
};

}  // namespace cronx::cli
