#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/syntax/syntax.hpp"
#include "core/text/scanner.hpp"
#include "core/text/words.hpp"

namespace cronx {

/// What the readers of one expression's fields share.
struct FieldContext {
  std::string_view text;
  const DialectRules* rules;
  const ParseOptions& options;
  Fields& fields;
  Syntax* syntax;
  Fault fault{};
};

/// How a field was spelled, where that changes what the expression means.
struct FieldSpelling {
  bool begins_with_star = false;
  bool holds_star = false;
  bool holds_star_step_1 = false;
  bool is_question = false;
  bool holds_number = false;
  bool plus = false;
};

// The rarer work is out of line, which keeps the inlined reader small.

/// The names that a field takes for its values, from the least.
std::span<const std::string_view> value_names(Field field);

/// Which of value_names() `letters` is, whole or as its first three letters.
std::optional<int> index_of_name(std::string_view letters, Field field);

/// A range that runs through the end of its field.
ValueSet wrapped_range(int first, int distance, int step, const Bounds& bounds);

void insert_years(Years& years, int first, int last, int step);

/// Picks one of `count` values.
int spread(std::string_view seed, Field field, int count);

/// Sets the fault. With `to_word_end`, its span goes on to the end of the field.
void note_fault(FieldContext& context, const Fault& fault, bool to_word_end = false);

void note_step(Syntax& syntax, const WrittenStep& step);

/// Reads one field into `context.fields`. The field is a template parameter so that its bounds are
/// constants. Every function that returns false has set `context.fault`.
template <Field field>
class FieldReader {
public:
  /// `text` is the context's, from a caller that keeps it in registers.
  FieldReader(FieldContext& context, std::string_view text, std::size_t begin,
              FieldSpelling& spelling)
      : context_(context), spelling_(spelling), text_(text), begin_(begin), scanner_(text, begin) {}

  /// Where read() stopped.
  std::size_t end() const { return scanner_.position(); }

  /// Most fields are a lone star or a lone number. After false, a new reader must read() the field.
  bool read_lone() {
    if (field != Field::second && scanner_.take('*')) {  // A new Fields already holds every value.
      if (!at_space()) return false;
      spelling_.begins_with_star = spelling_.holds_star = true;
      return true;
    }
    int only = 0;
    if (field == Field::year || !is_digit(scanner_.peek()) || !number(only) || !at_space())
      return false;
    plain_values() = {field == Field::day_of_week ? weekday(only) : only};
    return true;
  }

  [[gnu::flatten, gnu::noinline]] bool read() {
    if constexpr (field != Field::year) plain_values() = {};
    if (field == Field::day_of_week && scanner_.take('+')) {
      spelling_.plus = true;
      if (!require(Feature::both_days_plus, begin_)) return false;
    }
    if (scanner_.peek() == '*' || scanner_.peek() == '?') spelling_.begins_with_star = true;
    do {
      if (!member()) return false;
    } while (scanner_.take(','));
    if (!at_end()) return fail_from(Fault::Kind::unexpected_text, scanner_.position());
    if (field == Field::year && spelling_.holds_star) context_.fields.years = {};
    return true;
  }

private:
  static constexpr bool is_day = field == Field::day_of_month || field == Field::day_of_week;
  static constexpr int no_step = 0;

  Bounds bounds() const { return bounds_of(field, *context_.rules); }
  bool has(Feature feature) const { return context_.rules->has(feature); }
  bool numbered(WeekdayNumbers numbers) const {
    return field == Field::day_of_week && context_.rules->weekday_numbers == numbers;
  }
  bool at_space() const { return scanner_.peek() == ' ' || scanner_.done(); }
  bool at_end() const { return at_space() || blank_at(text_, end()) != 0; }
  Span since(std::size_t begin) const { return between(begin, scanner_.position()); }

  bool fail(Fault::Kind kind, Span span) {
    note_fault(context_, {kind, span, field});
    return false;
  }

  /// Blames all of the field from `begin` on.
  bool fail_from(Fault::Kind kind, std::size_t begin) {
    note_fault(context_, {kind, {begin, 0}, field}, true);
    return false;
  }

  bool require(Feature feature, std::size_t begin) {
    return has(feature) || refuse(feature, begin);
  }

  bool refuse(Feature feature, std::size_t begin) {
    note_fault(context_, {Fault::Kind::unsupported, since(begin), field, feature});
    return false;
  }

  ValueSet& plain_values() {
    if constexpr (field == Field::second) return context_.fields.seconds;
    if constexpr (field == Field::minute) return context_.fields.minutes;
    if constexpr (field == Field::hour) return context_.fields.hours;
    if constexpr (field == Field::day_of_month) return context_.fields.days.numbered;
    if constexpr (field == Field::month) return context_.fields.months;
    return context_.fields.weekdays.every;
  }

  /// From the dialect's number to one with Sunday as 0.
  int weekday(int number) const { return (number - bounds().least) % 7; }

  /// How far a range runs, through the end of the field if it is reversed.
  int reach(int first, int last) const {
    return last >= first ? last - first : last - first + bounds().cycle;
  }

  void add(int first, int distance, int step) {
    if constexpr (field == Field::year) {
      insert_years(context_.fields.years, first, first + distance, step);
    } else if constexpr (field == Field::day_of_week) {
      const std::uint64_t run =
          ValueSet::range(weekday(first), weekday(first) + distance, step).bits();
      plain_values() |= ValueSet::from_bits(run | run >> 7) & all_weekdays;
    } else if (first + distance <= bounds().most) {
      plain_values() |= ValueSet::range(first, first + distance, step);
    } else {
      plain_values() |= wrapped_range(first, distance, step, bounds());
    }
  }

  bool member() {
    const std::size_t begin = scanner_.position();
    if (!is_digit(scanner_.peek())) {
      const bool question = scanner_.take('?');
      if (question && !allows_question(begin)) return false;
      if (question || scanner_.take('*') || (scanner_.peek() == '/' && has(Feature::bare_step)))
        return star(begin);
      if (field != Field::year && scanner_.take('~')) return tilde(begin, bounds().least, false);
      if (field != Field::year && scanner_.take_letter('H')) return hashed(begin);
      if (is_day && scanner_.take_letter('L')) return from_last(begin);
    }
    return from_value(begin);
  }

  bool allows_question(std::size_t begin) {
    spelling_.is_question = is_day && at_end() && begin == begin_;
    return require(spelling_.is_question ? Feature::question_in_days : Feature::question_anywhere,
                   begin);
  }

  bool star(std::size_t begin) {
    int step = no_step;
    if (!optional_step(step)) return false;
    spelling_.holds_star |= step == no_step;
    spelling_.holds_star_step_1 |= step == 1;
    if (field == Field::year && step == no_step) return true;
    return add_member(begin, bounds().star_first, bounds().star_last - bounds().star_first, step,
                      true);
  }

  bool add_member(std::size_t begin, int first, int distance, int step, bool open) {
    add(first, distance, step == no_step ? 1 : step);
    if (step != no_step && context_.syntax != nullptr) {
      note_step(*context_.syntax, {field, since(begin), step, open});
    }
    return true;
  }

  bool optional_step(int& step) {
    if (!scanner_.take('/')) return true;
    const std::size_t begin = scanner_.position();
    const auto number = scanner_.take_number();
    if (!number) return fail_from(Fault::Kind::bad_step, begin);
    if (*number == 0) return fail(Fault::Kind::bad_step, since(begin));
    step = static_cast<int>(std::min<std::int64_t>(*number, 1'000'000));
    return step <= bounds().star_last || require(Feature::large_step, begin);
  }

  /// A digit must come next.
  bool number(int& result) {
    const std::size_t begin = scanner_.position();
    const std::int64_t written = scanner_.take_number().value_or(0);
    if (written < bounds().least || written > bounds().most)
      return fail(Fault::Kind::out_of_range, since(begin));
    spelling_.holds_number = true;
    result =
        written == 7 && numbered(WeekdayNumbers::seven_is_zero) ? 0 : static_cast<int>(written);
    return true;
  }

  bool value(int& result) {
    const std::size_t begin = scanner_.position();
    if (is_digit(scanner_.peek())) return number(result);
    if (is_letter(scanner_.peek())) return name(result);
    if (at_end() || scanner_.peek() == ',') return fail_from(Fault::Kind::missing_value, begin_);
    return fail_from(Fault::Kind::unexpected_text, begin);
  }

  [[gnu::noinline]] bool name(int& result) {
    const std::size_t begin = scanner_.position();
    std::string_view letters = scanner_.take_while(is_letter);
    if (field == Field::day_of_week && letters.size() > 3 && to_upper(letters.back()) == 'L') {
      letters.remove_suffix(1);  // FRIL: leave the L for from_value().
    }
    const auto index = index_of_name(letters, field);
    if (!index) return fail(Fault::Kind::unknown_name, since(begin));
    scanner_.move_to(begin + letters.size());
    result = index == 0 && numbered(WeekdayNumbers::monday_first) ? 7 : *index + bounds().least;
    return letters.size() == 3 || require(Feature::full_names, begin);
  }

  bool from_value(std::size_t begin) {
    const bool named = !is_digit(scanner_.peek());
    int first = 0;
    if (!value(first)) return false;
    if (field != Field::year && scanner_.take('~')) return tilde(begin, first, true);
    if (field == Field::day_of_month && scanner_.take_letter('W')) {
      context_.fields.days.skips_final_sunday |= first >= 28 && has(Feature::final_sunday_skipped);
      return special(begin, context_.fields.days.nearest_weekday, first);
    }
    if (field == Field::day_of_week && scanner_.take_letter('L')) {
      return special(begin, context_.fields.weekdays.last, weekday(first));
    }
    if (field == Field::day_of_week && scanner_.take('#')) return occurrence(begin, weekday(first));

    int last = first;
    int step = no_step;
    const bool ranged = scanner_.take('-');
    const bool mixed = ranged && named == is_digit(scanner_.peek());
    if ((ranged && !value(last)) || !optional_step(step)) return false;
    if (mixed && has(Feature::ends_alike)) return refuse(Feature::ends_alike, begin);
    if (ranged && first == 7 && numbered(WeekdayNumbers::monday_first)) first = 0;
    if (last < first && !require(Feature::wrapping_range, begin)) return false;
    if (last < first && field == Field::year) return fail(Fault::Kind::out_of_range, since(begin));
    if (named && has(Feature::name_drops_step)) step = no_step;

    const bool open = !ranged && step != no_step;
    if (open && !require(Feature::open_step, begin)) return false;
    return add_member(begin, first, reach(first, open ? bounds().star_last : last), step, open);
  }

  /// A member with L, W or #.
  bool special(std::size_t begin, ValueSet& set, int member) {
    set.insert(member);
    const Feature listed =
        field == Field::day_of_month ? Feature::listed_dates : Feature::listed_weekdays;
    return require(Feature::last_and_nearest, begin) &&
           ((at_end() && begin == begin_) || require(listed, begin));
  }

  bool occurrence(std::size_t begin, int day) {
    if (scanner_.take_letter('L')) {
      return special(begin, context_.fields.weekdays.last, day) &&
             require(Feature::hash_last, begin);
    }
    const auto nth = scanner_.take_number(1, 5);
    if (!nth) return fail(Fault::Kind::bad_occurrence, since(begin));
    return special(begin, context_.fields.weekdays.nth[*nth - 1], day);
  }

  [[gnu::cold, gnu::noinline]] bool from_last(std::size_t begin) {
    if (field == Field::day_of_week) {
      if (!scanner_.take_while(is_letter).empty())
        return fail(Fault::Kind::unknown_name, since(begin));
      return require(Feature::bare_last_weekday, begin) && special(begin, plain_values(), 6);
    }
    const bool counted = scanner_.take('-');
    const auto offset = counted ? scanner_.take_number(0, 30) : 0;
    if (!offset) return fail(Fault::Kind::bad_offset, since(begin));
    const bool nearest = scanner_.take_letter('W');
    DaysOfMonth& days = context_.fields.days;
    if (!special(begin, nearest ? days.nearest_weekday_from_end : days.from_end, *offset))
      return false;
    return !counted || (require(Feature::from_end, begin) &&
                        (*offset > 0 || require(Feature::zero_from_end, begin)) &&
                        (!nearest || require(Feature::nearest_from_end, begin)));
  }

  int last_distinct() const { return bounds().least + bounds().cycle - 1; }

  /// `H`, `H(a-b)`, and either with a step.
  [[gnu::cold, gnu::noinline]] bool hashed(std::size_t begin) {
    if (!scanner_.take_while(is_letter).empty())
      return fail(Fault::Kind::unknown_name, since(begin));
    int first = bounds().least;
    int last = last_distinct();
    const auto expect = [&](char c) {
      return scanner_.take(c) || fail_from(Fault::Kind::unexpected_text, begin);
    };
    const bool bounded = scanner_.take('(');
    if (bounded && !(value(first) && expect('-') && value(last) && expect(')'))) return false;
    return add_spread(begin, first, last, bounded);
  }

  /// `a~b`, where either end may be left out.
  [[gnu::cold, gnu::noinline]] bool tilde(std::size_t begin, int first, bool first_written) {
    int last = std::max(first, last_distinct());
    const bool last_written = is_digit(scanner_.peek()) || is_letter(scanner_.peek());
    return (!last_written || value(last)) &&
           add_spread(begin, first, last, first_written || last_written);
  }

  bool add_spread(std::size_t begin, int first, int last, bool bounded) {
    int step = no_step;
    if (!require(Feature::hash, begin) || !optional_step(step)) return false;
    if (field == Field::day_of_month && !bounded && step == no_step)
      last = 28;  // So that no month is missed.
    const int distance = reach(first, last);
    const int skipped = spread(context_.options.seed, field,
                               step == no_step ? distance + 1 : std::min(step, distance + 1));
    return add_member(begin, first + skipped, step == no_step ? 0 : distance - skipped, step,
                      !bounded);
  }

  FieldContext& context_;
  FieldSpelling& spelling_;
  std::string_view text_;
  std::size_t begin_;
  Scanner scanner_;
};

}  // namespace cronx
