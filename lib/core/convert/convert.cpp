#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include <cronx/convert.hpp>
#include <cronx/spelling.hpp>

#include "core/convert/rewrite.hpp"
#include "core/convert/systemd.hpp"
#include "core/text/ascii.hpp"

namespace cronx {
namespace {

/// More than this would be no help to anyone.
constexpr std::size_t most_lines = 32;

struct Target {
  std::string_view name;
  std::function<Written(const Fields&)> write;
  /// How the target treats an expression that `write` gave.
  std::function<DstRule(const std::string&)> dst_rule;
  bool utc_by_default = false;
  /// Whether lines that match the same instant fire once between them.
  bool merges_lines = false;
};

/// Parts that the target can write. Parts that never fire twice come first, then the fewest.
std::optional<Parts> writable_parts(const Fields& fields, const Target& target, int depth = 3) {
  if (target.write(fields).text) return Parts{fields};
  if (depth == 0) return std::nullopt;
  const auto cost = [&](const Parts& parts) {
    return std::tuple{!target.merges_lines && overlap(parts), parts.size(), !overlap(parts)};
  };
  std::optional<Parts> best;
  for (const Parts& rewrite : rewrites_of(fields)) {
    Parts whole;
    const bool writable = rewrite.size() <= most_lines &&
                          std::all_of(rewrite.begin(), rewrite.end(), [&](const Fields& part) {
                            const auto parts = writable_parts(part, target, depth - 1);
                            if (parts) whole.insert(whole.end(), parts->begin(), parts->end());
                            return parts && whole.size() <= most_lines;
                          });
    if (writable && (!best || cost(whole) < cost(*best))) best = whole;
  }
  return best;
}

Conversion refused(std::string_view target, std::string_view lacking) {
  return {.refusal = fmt::format("{} has no {}", target, lacking)};
}

void add_dst_caveats(Conversion& conversion, DstRule source, DstRule result,
                     std::string_view target) {
  const auto passes = [](DstRepeat repeat) {
    return repeat == DstRepeat::both    ? "both passes"
           : repeat == DstRepeat::first ? "the first pass"
                                        : "the second pass";
  };
  if (source.gap != result.gap) {
    conversion.caveats.push_back(
        fmt::format("when daylight saving jumps over a time, {} {}", target,
                    result.gap == DstGap::skip ? "skips it, where the original fires at the jump"
                                               : "fires at the jump, where the original skips it"));
  }
  if (source.repeat != result.repeat) {
    conversion.caveats.push_back(fmt::format(
        "when daylight saving repeats a time, {} fires at {}, where the original fires at {}",
        target, passes(result.repeat), passes(source.repeat)));
  }
}

Conversion convert_interval(const Schedule& schedule, const Target& target) {
  const Parts parts = interval_as_fields(schedule.interval());
  if (parts.empty() || parts.size() > most_lines)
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

Conversion convert_to(const Target& target, const Schedule& schedule) {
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
  for (const Fields& part : *parts) conversion.expressions.push_back(*target.write(part).text);
  if (!target.merges_lines && overlap(*parts)) {
    conversion.caveats.emplace_back("on some days more than one line fires at the same instant");
  }
  add_dst_caveats(conversion, schedule.dst_rule(), target.dst_rule(conversion.expressions.front()),
                  target.name);
  const bool source_in_utc = rules_of(schedule.dialect()).has(Feature::utc_by_default);
  if (!schedule.own_zone() && source_in_utc != target.utc_by_default) {
    conversion.caveats.push_back(fmt::format(
        "unless it is given a zone, {} reads the times in UTC, and {} in the system's zone",
        source_in_utc ? name_of(schedule.dialect()) : target.name,
        source_in_utc ? target.name : name_of(schedule.dialect())));
  }
  return conversion;
}

/// Other schedulers take a zone's name but not an offset.
bool is_offset(const Zone& zone) { return !is_letter(zone.name().front()); }

}  // namespace

Conversion convert(const Schedule& schedule, Dialect target) {
  const DialectRules& rules = rules_of(target);
  const auto& zone = schedule.own_zone();
  if (zone && !rules.has(Feature::zone_prefix) &&
      !(rules.has(Feature::utc_by_default) && zone == Zone::utc())) {
    return refused(
        name_of(target),
        "zone in an expression; drop CRON_TZ, and set the zone where the job is defined");
  }
  if (zone && is_offset(*zone) && target != Dialect::cron)
    return refused(name_of(target), "offset as a zone");
  const bool keeps_word =
      schedule.kind() == Schedule::Kind::reboot
          ? rules.has(Feature::reboot_word)
          : schedule.kind() == Schedule::Kind::interval && target == Dialect::cron;
  if (keeps_word) return {{to_expression(schedule)}};

  const bool fixed_time = schedule.is_fixed_time();
  Conversion conversion =
      convert_to({name_of(target),
                  [&](const Fields& fields) { return write_fields(fields, fixed_time, rules); },
                  [&](const std::string& text) {
                    return Schedule::parse(text, {.dialect = target}).dst_rule();
                  },
                  rules.has(Feature::utc_by_default)},
                 schedule);
  if (zone && rules.has(Feature::zone_prefix) && !conversion.expressions.empty()) {
    const std::string name = schedule.kind() == Schedule::Kind::interval ? "UTC" : zone->name();
    for (std::string& expression : conversion.expressions)
      expression = fmt::format("CRON_TZ={} {}", name, expression);
    if (target == Dialect::kubernetes)
      conversion.caveats.emplace_back("a CronJob wants the zone in spec.timeZone, not as a prefix");
  }
  return conversion;
}

Conversion convert_to_systemd(const Schedule& schedule) {
  const std::optional<Zone> zone =
      schedule.kind() == Schedule::Kind::interval ? Zone::utc() : schedule.own_zone();
  if (zone && is_offset(*zone)) return refused("systemd", "offset as a zone");
  Conversion conversion =
      convert_to({.name = "systemd",
                  .write = write_calendar_event,
                  .dst_rule = [](const std::string&) { return systemd_dst_rule; },
                  .merges_lines = true},
                 schedule);
  for (std::string& expression : conversion.expressions)
    expression += zone ? " " + zone->name() : "";
  if (schedule.kind() == Schedule::Kind::interval)
    conversion.caveats.clear();  // The zone on each line settles it.
  return conversion;
}

}  // namespace cronx
