#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

#include <cronx/convert.hpp>
#include <cronx/spelling.hpp>

#include "core/convert/rewrite.hpp"
#include "core/search/clock_change.hpp"
#include "core/syntax/calendar_event_writer.hpp"
#include "core/text/ascii.hpp"
#include "core/time/now.hpp"
#include "core/zone/offset.hpp"
#include "core/zone/same_offsets.hpp"

namespace cronx {
namespace {

/// A conversion that needs more lines than this is refused, since nobody would maintain them.
constexpr std::size_t max_lines = 32;

/// A dialect, as far as converting needs to know it.
struct Target {
  std::string_view name;
  std::function<Written(const Fields&)> write;
  /// How the target treats an expression that `write` gave.
  std::function<DstRule(const std::string&)> dst_rule;
  bool utc_by_default = false;
  /// Whether lines that match the same instant fire once between them.
  bool merges_lines = false;
};

/// How many rewrites may be applied one after another.
constexpr int max_rewrites = 3;

/// The days of `fields` as parts that the target can write. It prefers parts that never fire twice
/// at one instant, and then the fewest.
std::optional<Parts> writable_parts(const Fields& fields, const Target& target,
                                    int rewrites_left = max_rewrites) {
  if (target.write(fields).text) return Parts{fields};
  if (rewrites_left == 0) return std::nullopt;
  const auto cost = [&](const Parts& parts) {
    const bool overlaps = overlap(parts);
    return std::tuple{overlaps && !target.merges_lines, parts.size(), !overlaps};
  };
  const auto all_writable = [&](const Parts& rewrite) -> std::optional<Parts> {
    if (rewrite.size() > max_lines) return std::nullopt;
    Parts all;
    for (const Fields& part : rewrite) {
      const std::optional<Parts> parts = writable_parts(part, target, rewrites_left - 1);
      if (!parts || all.size() + parts->size() > max_lines) return std::nullopt;
      all.insert(all.end(), parts->begin(), parts->end());
    }
    return all;
  };
  std::optional<Parts> best;
  for (const Parts& rewrite : rewrites_of(fields)) {
    std::optional<Parts> parts = all_writable(rewrite);
    if (parts && (!best || cost(*parts) < cost(*best))) best = std::move(parts);
  }
  return best;
}

Conversion refused(std::string_view target, std::string_view lacking) {
  return {.refusal = fmt::format("{} has no {}", target, lacking)};
}

std::string_view passes(DstRepeat repeat) {
  switch (repeat) {
    case DstRepeat::first: return "the first pass";
    case DstRepeat::last: return "the second pass";
    case DstRepeat::both: return "both passes";
  }
  std::unreachable();
}

/// Whether the schedule fires at the jump that opens `period` in any case, for a time of its own.
bool names_time_of_jump(const Fields& fields, const ZonePeriod& period) {
  return nearest_at_offset<Direction::forward>(fields, period.begin, period.offset) == period.begin;
}

/// `result` is the target's rule. It matters only if a coming change of the clock meets a time.
void add_dst_caveats(Conversion& conversion, const Schedule& schedule, DstRule result,
                     std::string_view target, const ConvertOptions& options) {
  const DstRule source = schedule.dst_rule();
  if (source == result) return;
  const Zone zone = schedule.zone_or(options.zone);
  const auto [hours, gap, repeat] =
      coming_changes(schedule.fields(), zone, options.now.value_or(current_time()));
  if (gap && source.gap != result.gap && !names_time_of_jump(schedule.fields(), gap->period)) {
    conversion.caveats.push_back(
        fmt::format("when daylight saving jumps over {} in {}, {} {}", clock_text(gap->time),
                    zone.name(), target,
                    result.gap == DstGap::skip ? "skips it, where the original fires at the jump"
                                               : "fires at the jump, where the original skips it"));
  }
  if (repeat && source.repeat != result.repeat) {
    conversion.caveats.push_back(fmt::format(
        "when daylight saving repeats {} in {}, {} fires at {}, where the original fires at {}",
        clock_text(repeat->time), zone.name(), target, passes(result.repeat),
        passes(source.repeat)));
  }
}

Conversion convert_interval(const Schedule& schedule, const Target& target) {
  const Parts parts = interval_as_fields(schedule.interval());
  if (parts.empty() || parts.size() > max_lines)
    return refused(target.name, "@every counted from 1970, and fields cannot keep this beat");
  Conversion conversion;
  for (const Fields& part : parts) {
    const Written written = target.write(part);
    if (!written.text) return refused(target.name, written.lacking);
    conversion.expressions.push_back(*written.text);
  }
  conversion.caveats.emplace_back(
      "@every ignores the zone and fields do not, so these are the same times only in UTC");
  return conversion;
}

Conversion convert_to(const Target& target, const Schedule& schedule,
                      const ConvertOptions& options) {
  if (schedule.kind() == Schedule::Kind::reboot)
    return refused(target.name, describe(Feature::reboot_word));
  if (schedule.kind() == Schedule::Kind::interval) return convert_interval(schedule, target);

  // Rewrites change only the days, so they are no help if the rest cannot be written.
  const Fields fields = schedule.fields().simplified();
  const Written clock = target.write({.seconds = fields.seconds,
                                      .minutes = fields.minutes,
                                      .hours = fields.hours,
                                      .years = fields.years});
  if (!clock.text) return refused(target.name, clock.lacking);
  const auto parts = writable_parts(fields, target);
  if (!parts) return refused(target.name, target.write(fields).lacking);

  Conversion conversion;
  for (const Fields& part : *parts) {
    if (const auto text = target.write(part).text) conversion.expressions.push_back(*text);
  }
  if (!target.merges_lines && overlap(*parts)) {
    conversion.caveats.emplace_back("on some days more than one line fires at the same instant");
  }
  add_dst_caveats(conversion, schedule, target.dst_rule(conversion.expressions.front()),
                  target.name, options);
  const bool source_in_utc = rules_of(schedule.dialect()).has(Feature::utc_by_default);
  if (!schedule.own_zone() && source_in_utc != target.utc_by_default) {
    conversion.default_zone_caveat = fmt::format(
        "unless it is given a zone, {} reads the times in UTC, and {} in the system's zone",
        source_in_utc ? name_of(schedule.dialect()) : target.name,
        source_in_utc ? target.name : name_of(schedule.dialect()));
  }
  return conversion;
}

/// Other schedulers take a zone's name, but not an offset or a POSIX rule.
bool has_name(const Zone& zone) {
  return is_letter(zone.name().front()) && Zone::try_named(zone.name());
}

constexpr std::string_view unnamed_zone = "offset or rule as a zone";

}  // namespace

Conversion convert(const Schedule& schedule, Dialect target, const ConvertOptions& options) {
  if (target == Dialect::systemd) return convert_to_systemd(schedule, options);
  const DialectRules& rules = rules_of(target);
  const auto& zone = schedule.own_zone();
  const bool takes_zone = rules.has(Feature::zone_prefix) || !rules.zone_setting.empty();
  if (zone && !takes_zone &&
      !(rules.has(Feature::utc_by_default) && have_same_offsets(*zone, Zone::utc()))) {
    return refused(
        name_of(target),
        "zone in an expression; drop CRON_TZ, and set the zone where the job is defined");
  }
  const bool keeps_offset = zone && target == Dialect::cron && looks_like_offset(zone->name());
  if (zone && takes_zone && !has_name(*zone) && !keeps_offset)
    return refused(name_of(target), unnamed_zone);
  const bool keeps_reboot =
      schedule.kind() == Schedule::Kind::reboot && rules.has(Feature::reboot_word);
  const bool keeps_interval =
      schedule.kind() == Schedule::Kind::interval && target == Dialect::cron;
  if (keeps_reboot && !rules.has(Feature::zone_prefix)) return {{"@reboot"}};
  if (keeps_reboot || keeps_interval) return {{to_expression(schedule)}};

  const bool fixed_time = schedule.is_fixed_time();
  const Target dialect{
      .name = name_of(target),
      .write = [&](const Fields& fields) { return write_fields(fields, fixed_time, rules); },
      .dst_rule =
          [&](const std::string& text) {
            if (zone && rules.has(Feature::zone_variable_is_tz)) return follows_clock;
            return Schedule::parse(text, {.dialect = target}).dst_rule();
          },
      .utc_by_default = rules.has(Feature::utc_by_default)};
  Conversion conversion = convert_to(dialect, schedule, options);
  if (!zone || !takes_zone || conversion.expressions.empty()) return conversion;
  const std::string name = schedule.kind() == Schedule::Kind::interval ? "UTC" : zone->name();
  if (rules.has(Feature::zone_prefix)) {
    for (std::string& expression : conversion.expressions)
      expression = fmt::format("CRON_TZ={} {}", name, expression);
  } else {
    conversion.caveats.insert(conversion.caveats.begin(),
                              fmt::format("set {} to {}", rules.zone_setting, name));
  }
  return conversion;
}

Conversion convert_to_systemd(const Schedule& schedule, const ConvertOptions& options) {
  const std::optional<Zone> zone =
      schedule.kind() == Schedule::Kind::interval ? Zone::utc() : schedule.own_zone();
  if (zone && !has_name(*zone)) return refused("systemd", unnamed_zone);
  Conversion conversion = convert_to(
      {.name = "systemd",
       .write = write_calendar_event,
       .dst_rule = [](const std::string&) { return rules_of(Dialect::systemd).other_dst; },
       .merges_lines = true},
      schedule, options);
  if (zone) {
    for (std::string& expression : conversion.expressions)
      expression += fmt::format(" {}", zone->name());
  }
  // An interval's lines name UTC, so the caveat that they hold only in UTC does not apply.
  if (schedule.kind() == Schedule::Kind::interval) conversion.caveats.clear();
  return conversion;
}

}  // namespace cronx
