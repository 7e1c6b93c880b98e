#include "core/syntax/repair.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>

#include <cronx/time.hpp>

#include "core/syntax/calendar_event_diagnosis.hpp"
#include "core/syntax/expression_reader.hpp"
#include "core/syntax/field_reader.hpp"
#include "core/syntax/translation.hpp"
#include "core/syntax/writer.hpp"
#include "core/text/text.hpp"
#include "core/text/words.hpp"
#include "core/zone/database.hpp"

namespace cronx {
namespace {

using Guess = std::optional<std::string>;

struct KnownSlip {
  std::string_view written;
  std::string_view meant;
  std::string_view message;
};

constexpr std::string_view dash_message = "a typographic dash; use a plain -";
constexpr std::string_view quote_message = "a typographic quote, which is no part of an expression";
constexpr std::string_view star_message = "a typographic star; use a plain *";
constexpr std::string_view invisible_message = "an invisible character, probably from a paste";

constexpr KnownSlip known_slips[] = {
    {"\u2010", "-", dash_message},
    {"\u2011", "-", dash_message},
    {"\u2013", "-", dash_message},
    {"\u2014", "-", dash_message},
    {"\u2212", "-", dash_message},
    {"\u2018", "", quote_message},
    {"\u2019", "", quote_message},
    {"\u201C", "", quote_message},
    {"\u201D", "", quote_message},
    {"\u2217", "*", star_message},
    {"\uFF0A", "*", star_message},
    {"\u200B", "", invisible_message},
    {"\uFEFF", "", invisible_message},
    {"\uFF0C", ",", "a full-width comma; use a plain ,"},
    {"\\*", "*", "a backslash; inside quotes * needs none"},
    {"*\\", "*/", "a backslash; a step is written with /"},
    {", ", ",", "a space after a comma ends the field"},
    {" ,", ",", "a space before a comma ends the field"},
    {" - ", "-", "spaces around a dash end the field"},
    {" / ", "/", "spaces around a slash end the field"},
    {"**", "* *", "fields need a space between them"},
};

Guess nearest_name(std::string_view written, Field field) {
  std::vector<std::string_view> candidates;
  for (const std::string_view name : value_names(field)) {
    if (written.size() > 1 && lowered(name).starts_with(lowered(written)))
      return uppered(name.substr(0, 3));
    candidates.insert(candidates.end(), {name, name.substr(0, 3)});
  }
  const auto name = closest(written, candidates);
  return name ? Guess{uppered(name->substr(0, 3))} : std::nullopt;
}

/// The words of FreeBSD's cron, Airflow and systemd.
constexpr NamedExpression foreign_words[] = {{"@every_second", "* * * * * *"},
                                             {"@every_minute", "* * * * *"},
                                             {"@quarterly", "0 0 1 */3 *"},
                                             {"@semiannually", "0 0 1 1,7 *"}};

Guess nearest_word(std::string_view written, Dialect dialect) {
  for (const NamedExpression* foreign :
       {find_word(foreign_words, written), find_word(extra_expressions, written)}) {
    if (foreign != nullptr)
      return translated(std::array{Schedule::parse(foreign->expression)}, dialect);
  }
  std::vector<std::string_view> words{"@reboot", "@every"};
  for (const NamedExpression& named : named_expressions) words.push_back(named.word);
  const auto word = closest(written, words);
  return word ? Guess{*word} : std::nullopt;
}

/// Corrects a number that is out of range by one: hour 24 becomes 0, or 23 at the end of a range,
/// and day 0 becomes `*`, or 1 at the start of a range.
Guess nearest_value(const Fault& fault, std::string_view text) {
  const Bounds bounds = bounds_of(fault.field, rules_of(fault.dialect));
  const std::string_view written = fault.span.in(text);
  const bool ends_range = text.substr(0, fault.span.offset).ends_with('-');
  const bool begins_range = text.find_first_of("-/", fault.span.end()) == fault.span.end();
  if (fault.field == Field::day_of_week) {
    return !ends_range && (written == "0" || written == "7") ? Guess{"SUN"} : std::nullopt;
  }
  if (bounds.least == 0 && written == std::to_string(bounds.most + 1))
    return std::to_string(ends_range ? bounds.most : 0);
  if (bounds.least == 1 && written == "0") return begins_range ? "1" : "*";
  return std::nullopt;
}

Guess fix_of(const ParseError& error) {
  if (error.fix().empty()) return std::nullopt;
  return error.fix();
}

Guess nearest_duration(std::string_view written) {
  const auto duration = try_parse_duration(written);
  if (duration) return std::nullopt;
  return fix_of(duration.error());
}

/// A valid duration as Go writes it, in hours and less.
std::string without_days(std::string_view written) {
  const auto duration = parse_duration(written);
  const auto hours = std::chrono::floor<std::chrono::hours>(duration);
  if (hours.count() == 0) return format_duration(duration);
  return fmt::format("{}h{}", hours.count(),
                     duration == hours ? "" : format_duration(duration - hours));
}

/// Sunday is 7 at the end of a range, which would otherwise run backwards.
Guess number_for_name(const Fault& fault, std::string_view text) {
  const auto index = index_of_name(fault.span.in(text), fault.field);
  if (!index) return std::nullopt;
  if (fault.field == Field::month) return std::to_string(*index + 1);
  return std::to_string(*index == 0 && text.substr(0, fault.span.offset).ends_with('-') ? 7
                                                                                        : *index);
}

Guess supported_spelling(const Fault& fault, std::string_view written) {
  switch (fault.feature) {
    case Feature::question_in_days:
    case Feature::question_anywhere: return "*";
    case Feature::full_names: return nearest_name(written, fault.field);
    case Feature::words_in_any_case: return lowered(written);
    case Feature::midnight_word: return "@daily";
    case Feature::no_annually: return "@yearly";
    case Feature::capital_letters: return uppered(written);

    case Feature::every_in_days: return without_days(written);
    case Feature::open_step:
      return replaced(
          written, {written.find('/'), 0},
          fmt::format("-{}", bounds_of(fault.field, rules_of(fault.dialect)).star_last));
    default: return std::nullopt;
  }
}

Guess replacement_for(const Fault& fault, std::string_view text) {
  const std::string_view written = fault.span.in(text);
  switch (fault.kind) {
    case Fault::Kind::unknown_name: return nearest_name(written, fault.field);
    case Fault::Kind::unknown_word: return nearest_word(written, fault.dialect);
    case Fault::Kind::out_of_range: return nearest_value(fault, text);
    case Fault::Kind::bad_zone: return fix_of(zone_name_error(written));
    case Fault::Kind::bad_interval: return nearest_duration(written);
    case Fault::Kind::unsupported:
      if (fault.feature == Feature::numbers_only) return number_for_name(fault, text);
      return supported_spelling(fault, written);
    case Fault::Kind::unclosed_wrapper: return ")";
    case Fault::Kind::needless_day_field: return "*";
    case Fault::Kind::seven_with_seconds:
      return weekdays_in_cron(written).transform(write_weekday_names);
    case Fault::Kind::needs_one_question:
      if (written == "*") return "?";
      if (written == "?") return "*";
      return std::nullopt;
    case Fault::Kind::missing_value:
      return written.ends_with(',') ? Guess{written.substr(0, written.size() - 1)} : std::nullopt;
    case Fault::Kind::unexpected_text:
      if (written.starts_with('/')) return fmt::format("*{}", written);
      if (written.starts_with(';')) return fmt::format(",{}", written.substr(1));
      return std::nullopt;
    default: return std::nullopt;
  }
}

/// The member of a field's list in which `position` lies.
Span member_at(std::string_view text, std::size_t position) {
  constexpr std::string_view separators = ", \t()";
  const std::size_t before = text.substr(0, position).find_last_of(separators);
  return between(before == std::string_view::npos ? 0 : before + 1,
                 std::min(text.find_first_of(separators, position), text.size()));
}

/// Mends a day as croniter or pg_cron spells it: `L5` is `5L`, `W15` is `15W`, and `$` is `L`.
Guess respelled_day(const Fault& fault, std::string_view text) {
  const Span span = member_at(text, fault.span.offset);
  const std::string member = uppered(span.in(text));
  const bool is_date = fault.field == Field::day_of_month;
  if (is_date && member == "$") return replaced(text, span, "L");
  if (!is_date && fault.field != Field::day_of_week) return std::nullopt;
  const char letter = is_date ? 'W' : 'L';
  if (member.size() < 2 || member.front() != letter) return std::nullopt;
  const std::string_view day = std::string_view{member}.substr(1);
  const auto is_named = [day](std::string_view name) {
    return equal_ignoring_case(day, name.substr(0, 3));
  };
  if (!std::ranges::all_of(day, is_digit) &&
      std::ranges::none_of(value_names(fault.field), is_named))
    return std::nullopt;
  return replaced(text, span, fmt::format("{}{}", day, letter));
}

/// A weekday 0 shows that the field's other numbers count from Sunday as 0 too, so where Sunday is
/// 1 all of them become names.
Guess renumbered_weekdays(const Fault& fault, std::string_view text) {
  if (fault.kind != Fault::Kind::out_of_range || fault.field != Field::day_of_week ||
      rules_of(fault.dialect).weekday_numbers != WeekdayNumbers::sunday_is_one)
    return std::nullopt;
  const Span field = word_from(text, text.find_last_of(" \t", fault.span.offset) + 1);
  const auto weekdays = weekdays_in_cron(field.in(text));
  if (!weekdays) return std::nullopt;
  return replaced(text, field, write_weekday_names(*weekdays));
}

Guess repaired_once(const Fault& fault, std::string_view text) {
  if (const auto slip = find_slip(text)) return replaced(text, slip->span, slip->replacement);
  if (rules_of(fault.dialect).has(Feature::calendar_event))
    return mended_calendar_event(fault, text);
  if (auto renumbered = renumbered_weekdays(fault, text)) return renumbered;
  if (auto respelled = respelled_day(fault, text)) return respelled;
  if (const auto replacement = replacement_for(fault, text))
    return replaced(text, fault.span, *replacement);
  return std::nullopt;
}

/// Whether a member of some field begins with `H`.
bool has_hashed_member(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (to_upper(text[i]) == 'H' && member_at(text, i).offset == i) return true;
  }
  return false;
}

Guess repaired(std::string_view text, const ParseOptions& options, int repairs_left) {
  const auto fault = fault_in(text, options);
  if (!fault) return std::string{text};
  if (repairs_left == 0) return std::nullopt;
  Guess guess = repaired_once(*fault, text);
  if (guess) guess = repaired(*guess, options, repairs_left - 1);

  // A translation would put the value that cronx picks in the place of Jenkins' own.
  if (rules_of(options.dialect).has(Feature::strict_hash) && has_hashed_member(text)) return guess;

  // Text that another scheduler takes was more likely written for it than mistyped. Mending it in
  // place could keep every field's spelling and yet turn hours into days.
  const std::vector<Schedule> readings = readings_of(text, options);
  if (readings.empty()) return guess;
  if (guess) {
    const Schedule meant = Schedule::parse(*guess, options);
    const auto agrees = [&](const Schedule& reading) { return agree_but_for_days(reading, meant); };
    if (std::ranges::any_of(readings, agrees)) return guess;
  }
  return translated(readings, options.dialect);
}

/// Such as `30 seconds`, which pg_cron takes, or `@every 5 minutes`.
std::optional<Slip> find_spoken_interval(std::string_view text) {
  Span number = word_from(text, 0);
  if (equal_ignoring_case(number.in(text), "@every")) number = word_from(text, number.end());
  const Span unit = word_from(text, number.end());
  if (!whole_number(number.in(text)) || unit.length < 3 || unit.end() != trim_end(text).size())
    return std::nullopt;
  const auto duration = nearest_duration(fmt::format("{}{}", number.in(text), unit.in(text)));
  if (!duration) return std::nullopt;
  return Slip{"an interval is @every and a duration with no spaces, such as @every 90s",
              span_of(trim(text), text), "@every " + *duration};
}

}  // namespace

std::optional<Slip> find_slip(std::string_view text) {
  for (const KnownSlip& slip : known_slips) {
    if (const std::size_t at = text.find(slip.written); at != std::string_view::npos) {
      return Slip{slip.message, {at, slip.written.size()}, std::string{slip.meant}};
    }
  }
  const std::string_view trimmed = trim(text);
  if (constexpr std::string_view rate = "rate(";
      trimmed.starts_with(rate) && trimmed.ends_with(')')) {
    std::string length{trimmed.substr(rate.size(), trimmed.size() - rate.size() - 1)};
    std::erase(length, ' ');
    return Slip{
        "AWS counts a rate from when it was created, so it has no fixed times; @every counts from "
        "1970",
        span_of(trimmed, text), "@every " + length};
  }
  if (unquote(trimmed) != trimmed) {
    return Slip{"the quotes are no part of an expression", span_of(trimmed, text),
                std::string{unquote(trimmed)}};
  }
  return find_spoken_interval(text);
}

std::string repair(std::string_view text, const ParseOptions& options) {
  constexpr int most_repairs = 12;
  return repaired(text, options, most_repairs).value_or("");
}

}  // namespace cronx
