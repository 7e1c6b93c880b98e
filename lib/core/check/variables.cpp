#include "core/check/variables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/crontab/daemon.hpp"
#include "core/syntax/dialect_rules.hpp"
#include "core/text/text.hpp"
#include "core/text/words.hpp"
#include "core/zone/same_offsets.hpp"

namespace cronx {
namespace {

/// The first `$NAME`, `${` or `$(` of a value. A name in lower case, or in the middle of a word, is
/// more likely part of a password.
std::optional<std::string_view> expansion_in(std::string_view value) {
  const auto is_name_character = [](char c) {
    return (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
  };
  for (std::size_t at = value.find('$'); at != std::string_view::npos;
       at = value.find('$', at + 1)) {
    const std::string_view rest = value.substr(at + 1);
    if (rest.starts_with('{') || rest.starts_with('(')) return value.substr(at, 2);
    const auto end = std::ranges::find_if_not(rest, is_name_character);
    const std::string_view name{rest.begin(), end};
    const bool stands_apart = (at == 0 || !(is_letter(value[at - 1]) || is_digit(value[at - 1]))) &&
                              (end == rest.end() || !is_letter(*end));
    if (name.size() > 1 && !is_digit(name.front()) && stands_apart)
      return value.substr(at, name.size() + 1);
  }
  return std::nullopt;
}

}  // namespace

void check_value(const Assignment& variable, const Line& line, Dialect dialect,
                 std::vector<Finding>& findings) {
  const std::string_view written = variable.written_value;
  // cronie expands these two when it sends mail.
  const bool is_expanded =
      dialect == Dialect::cronie && (variable.name == "MAILTO" || variable.name == "MAILFROM");
  if (const auto expansion = expansion_in(variable.value);
      expansion && !is_expanded && !written.starts_with('\'')) {
    findings.push_back(finding_at(line, span_of(*expansion, line.text), Severity::warning,
                                  "not-expanded",
                                  "cron expands nothing in a variable, so the job gets this text "
                                  "as it stands; write the value out"));
  }

  if (written != variable.value || rules_of(dialect).has(Feature::comment_anywhere)) return;
  const std::size_t blank = std::min(written.find(" #"), written.find("\t#"));
  if (blank == std::string_view::npos) return;
  const Span comment = span_of(written.substr(blank + 1), line.text);
  findings.push_back(finding_at(line, comment, Severity::warning, "value-comment",
                                "this comment is part of the value; put it on a line of its own",
                                std::string{trim_end(line.text.substr(0, comment.offset))}));
}

void check_effect_on_times(const Assignment& variable, const Line& line, Dialect dialect,
                           const Zone& zone, std::vector<Finding>& findings) {
  const DialectRules& rules = rules_of(dialect);
  const Daemon* const daemon = daemon_of(dialect);
  // Such a daemon does not even set the variable, which is an error of its own.
  if (variable.value.empty() || (daemon != nullptr && daemon->has_fixed_variables)) return;
  const auto warn = [&](std::string_view code, std::string message,
                        Severity severity = Severity::warning) {
    findings.push_back(
        finding_at(line, span_of(variable.name, line.text), severity, code, std::move(message)));
  };
  const auto names_other_clock = [&] {
    const auto named = Zone::try_named(variable.value);
    return !named || !have_same_offsets(*named, zone);
  };

  if (variable.name == "RANDOM_DELAY" && whole_number(variable.value) != 0) {
    if (rules.has(Feature::job_flags)) {
      warn("random-time",
           fmt::format("cronie starts the jobs below up to {} minutes after their times",
                       variable.value),
           Severity::note);
    } else {
      warn("ignored-variable",
           "only cronie and anacron read RANDOM_DELAY, so the jobs below start on time");
    }
  } else if (variable.name == "CRON_TZ" && daemon != nullptr &&
             rules.has(Feature::zone_variable_ignored)) {
    warn("ignored-variable", fmt::format("{} ignores CRON_TZ, and runs the jobs below in the "
                                         "system's zone, {}; cronie and cronx run honour it",
                                         daemon->name, zone.name()));
  } else if (variable.name == "CRON_TZ" && dialect == Dialect::cron) {
    warn("not-portable", "Debian's cron ignores CRON_TZ, and runs these jobs in the system's zone",
         Severity::note);
  } else if (variable.name == "TZ" && names_other_clock()) {
    warn("tz-variable",
         fmt::format(
             "TZ sets the zone that the commands see, but their times are still those of {}{}",
             zone.name(),
             rules.has(Feature::zone_variable_ignored) ? "" : "; CRON_TZ moves the times"));
  }
}

}  // namespace cronx
