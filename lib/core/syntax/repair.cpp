#include "core/syntax/repair.hpp"

#include <fmt/format.h>

#include <cronx/time.hpp>

#include "core/syntax/expression_reader.hpp"
#include "core/syntax/field_reader.hpp"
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

Guess nearest_word(std::string_view written) {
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

Guess supported_spelling(const Fault& fault, std::string_view written) {
  switch (fault.feature) {
    case Feature::question_in_days:
    case Feature::question_anywhere: return "*";
    case Feature::full_names: return nearest_name(written, fault.field);
    case Feature::words_in_any_case: return lowered(written);
    case Feature::midnight_word: return "@daily";
    case Feature::open_step:
      return replaced(written, {written.find('/'), 0},
                      fmt::format("-{}", bounds_of(fault.field, rules_of(fault.dialect)).most));
    default: return std::nullopt;
  }
}

Guess replacement_for(const Fault& fault, std::string_view text) {
  const std::string_view written = fault.span.in(text);
  switch (fault.kind) {
    case Fault::Kind::unknown_name: return nearest_name(written, fault.field);
    case Fault::Kind::unknown_word: return nearest_word(written);
    case Fault::Kind::out_of_range: return nearest_value(fault, text);
    case Fault::Kind::bad_zone: return fix_of(zone_name_error(written));
    case Fault::Kind::bad_interval: return nearest_duration(written);
    case Fault::Kind::unsupported: return supported_spelling(fault, written);
    case Fault::Kind::unclosed_wrapper: return ")";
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

Guess repaired_once(const Fault& fault, std::string_view text) {
  if (const auto slip = find_slip(text)) return replaced(text, slip->span, slip->replacement);
  if (const auto replacement = replacement_for(fault, text))
    return replaced(text, fault.span, *replacement);
  return std::nullopt;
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
  return std::nullopt;
}

std::string repair(std::string_view text, const ParseOptions& options) {
  constexpr int most_repairs = 12;
  Guess repaired{text};
  for (int repairs = 0; repaired && repairs <= most_repairs; ++repairs) {
    const auto fault = fault_in(*repaired, options);
    if (!fault) return *repaired;
    repaired = repaired_once(*fault, *repaired);
  }
  return {};
}

}  // namespace cronx
