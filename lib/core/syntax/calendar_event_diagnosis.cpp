#include "core/syntax/calendar_event_diagnosis.hpp"

#include <fmt/format.h>

#include <vector>

#include "core/syntax/calendar_event_reader.hpp"
#include "core/text/text.hpp"
#include "core/text/words.hpp"
#include "core/time/names.hpp"
#include "core/zone/database.hpp"
#include "core/zone/offset.hpp"

namespace cronx {
namespace {

constexpr std::string_view event_shape =
    "an event is weekdays, a date, a time and a zone, as in \"Mon..Fri *-*-* 09:30:00 UTC\"";

std::string event_zone_message(std::string_view name) {
  if (looks_like_offset(name))
    return fmt::format("{} cannot be used: systemd has no offset as a zone", in_quotes(name));
  if (const auto zone = Zone::try_named(name))
    return fmt::format("systemd takes a zone's name only in its own letter case, {}", zone->name());
  return fmt::format("{} is not a time zone; {}", in_quotes(name), event_shape);
}

std::optional<std::string> nearest_event_zone(std::string_view name) {
  if (const auto zone = Zone::try_named(name)) return zone->name();
  const ParseError error = zone_name_error(name);
  if (error.fix().empty()) return std::nullopt;
  return error.fix();
}

/// The weekday or the word that `written` is a slip for.
std::optional<std::string> nearest_event_name(std::string_view written) {
  if (const auto day = index_of_prefix(written, Field::day_of_week); day && written.size() > 1)
    return std::string{weekday_names[*day].substr(0, 3)};
  std::vector<std::string_view> names;
  names.reserve(event_words.size() + 2 * weekday_names.size());
  for (const NamedExpression& named : event_words) names.push_back(named.word);
  for (const std::string_view name : weekday_names)
    names.insert(names.end(), {name, name.substr(0, 3)});
  return closest(written, names).transform([](std::string_view name) { return std::string{name}; });
}

/// A range such as `Fri..Mon` or `22..2` as two, which meet at the end of the field.
std::string split_at_end(std::string_view range, Field field) {
  const std::string_view first = range.substr(0, range.find_first_of(".-"));
  const std::string_view last = range.substr(range.find_last_of(".-") + 1);
  const Bounds bounds = bounds_of(field, rules_of(Dialect::systemd));
  const bool is_week = field == Field::day_of_week;
  const auto joined = [](std::string_view from, std::string_view to) {
    return equal_ignoring_case(from, to) ? std::string{from} : fmt::format("{}..{}", from, to);
  };
  return joined(first, is_week ? "Sun" : std::to_string(bounds.most)) + ',' +
         joined(is_week ? "Mon" : std::to_string(bounds.least), last);
}

std::optional<std::string> event_replacement(const Fault& fault, std::string_view written) {
  using enum Fault::Kind;
  switch (fault.kind) {
    case bad_zone: return nearest_event_zone(written);
    case unknown_name: return nearest_event_name(written);
    case bad_step: return std::to_string(bounds_of(fault.field, rules_of(Dialect::systemd)).least);
    case reversed_range:
      if (written.contains('/') || fault.field == Field::year) return std::nullopt;
      return split_at_end(written, fault.field);
    case idle_repetition:
      if (written.ends_with("/0")) return std::nullopt;
      return std::string{written.substr(0, written.find('/'))};
    case out_of_range:
      if (fault.field == Field::hour && written == "24") return "00";
      return std::nullopt;
    default: return std::nullopt;
  }
}

}  // namespace

std::string calendar_event_message(const Fault& fault, std::string_view text) {
  using enum Fault::Kind;
  const std::string written = in_quotes(fault.span.in(text));
  const auto in_field = [&](std::string_view problem) {
    return fmt::format("{}: {} {}", name_of(fault.field), written, problem);
  };
  const Bounds bounds = bounds_of(fault.field, rules_of(Dialect::systemd));
  switch (fault.kind) {
    case fraction: return fmt::format("cronx cannot keep fractions of a second, as in {}", written);
    case zone_abbreviation:
      return fmt::format(
          "cronx cannot tell which zone {} is; systemd takes an abbreviation only from its "
          "machine's own zone",
          written);
    case bad_zone: return event_zone_message(fault.span.in(text));
    case unknown_name:
      return fmt::format("{} is not a day such as Mon, or a word such as daily that stands alone",
                         written);
    case bad_step: return in_field("cannot repeat; a repetition begins at a number, as in 0/15");
    case reversed_range:
      return in_field(fault.field == Field::day_of_week
                          ? "runs backwards, since the week begins on Monday"
                          : "runs backwards");
    case idle_repetition: return in_field("never reaches a second value");
    case out_of_range:
      return in_field(fmt::format("is out of range; use {}..{}", bounds.least, bounds.most));
    case too_far_from_end:
      return in_field("is out of range; after ~ comes 1..28, and 3 fewer in each further member");
    case unexpected_text: return fmt::format("{} is not expected here; {}", written, event_shape);
    case missing_value: return fmt::format("{} ends too soon; {}", written, event_shape);
    default: return fmt::format("the expression is empty; {}", event_shape);
  }
}

std::optional<std::string> mended_calendar_event(const Fault& fault, std::string_view text) {
  const std::string_view written = fault.span.in(text);
  // In a time, a dash is cron's way to write a range.
  const std::string_view word =
      word_from(text, text.find_last_of(' ', fault.span.offset) + 1).in(text);
  if (fault.kind == Fault::Kind::unexpected_text && written.starts_with('-') && word.contains(':'))
    return replaced(text, {fault.span.offset, 1}, "..");
  return event_replacement(fault, written).transform([&](const std::string& replacement) {
    return replaced(text, fault.span, replacement);
  });
}

}  // namespace cronx
