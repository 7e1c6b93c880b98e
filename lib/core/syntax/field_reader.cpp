#include "core/syntax/field_reader.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/text/scanner.hpp"
#include "core/text/text.hpp"
#include "core/text/words.hpp"
#include "core/time/names.hpp"

namespace cronx {
namespace {

/// Picks one of `count` values for `H`. Users' times depend on this, and on the numbering of Field,
/// never changing. The mixing is that of SplitMix64.
int spread(std::string_view seed, Field field, int count) {
  std::uint64_t hash = stable_hash(seed);
  hash += 0x9E3779B97F4A7C15 * (static_cast<std::uint64_t>(field) + 1);
  hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ hash >> 27) * 0x94D049BB133111EB;
  return static_cast<int>((hash ^ hash >> 31) % static_cast<std::uint64_t>(count));
}

/// A recursive-descent parser for a field, which is a list of members with commas between them:
///
///     member = ("*" | "?") [step]
///            | value ["-" value] [step]
///            | "H" ["(" value "-" value ")"] [step]
///            | [value] "~" [value] [step]
///            | value "W" | "L" ["-" number] ["W"]    (day of month)
///            | value "L" | value "#" (number | "L")  (day of week)
///     step   = "/" number
///
/// The comments on Feature show the forms that only some dialect has. Every function that returns
/// false has set the context's fault.
template <bool with_quirks>
class FieldReader {
public:
  FieldReader(FieldContext& context, Field field, std::size_t begin, FieldSpelling& spelling)
      : context_(context),
        spelling_(spelling),
        field_(field),
        bounds_(bounds_of(field, *context.rules)),
        field_begin_(begin),
        member_begin_(begin),
        scanner_(context.text, begin) {}

  std::size_t position() const { return scanner_.position(); }

  bool read() {
    if (field_ == Field::day_of_week && scanner_.take('+')) {
      spelling_.begins_with_plus = true;
      if (!require(Feature::both_days_plus)) return false;
    }
    if (scanner_.peek() == '*' || scanner_.peek() == '?') spelling_.begins_with_star = true;
    do {
      if (!read_member()) return false;
    } while (scanner_.take(','));
    if (!at_field_end()) return fail_to_field_end(Fault::Kind::unexpected_text, position());

    const BothDays both_days = context_.rules->both_days;
    if (both_days == BothDays::if_one_is_full ||
        both_days == BothDays::if_one_holds_star_or_is_full_beside_one)
      spelling_.holds_every_value = values_.size() == bounds_.cycle;
    if (field_ == Field::day_of_month && has(Feature::day_zero) && !drop_day_zero()) return false;
    if (ValueSet* const values = plain_values(context_.fields, field_)) *values = values_;
    if (field_ == Field::year && spelling_.holds_star) context_.fields.years = {};
    return true;
  }

private:
  static constexpr int no_step = 0;
  /// Longer steps mean the same as this one, and could overflow a sum.
  static constexpr std::int64_t longest_step = 1'000'000'000;

  /// Day 0 takes its place in a step or a range, but never comes.
  bool drop_day_zero() {
    values_ = values_ & all_days;
    return !values_.empty() || fail(Fault::Kind::only_day_zero, since(field_begin_));
  }

  // Members

  bool read_member() {
    member_begin_ = position();
    if (is_digit(scanner_.peek())) return read_from_value();
    if (scanner_.take('*')) return read_star();
    if (scanner_.take('?')) return read_question_mark();
    if (scanner_.peek() == '/' && has(Feature::bare_step)) return read_star();
    if (field_ != Field::year && scanner_.take('~')) return read_tilde(std::nullopt);
    if (field_ != Field::year && scanner_.take_letter('H')) return read_hash(Feature::hash);
    if (field_ != Field::year && has(Feature::random_letter) && scanner_.take_letter('R'))
      return read_random();
    if (field_ == Field::day_of_month && has(Feature::dollar_last) && scanner_.take('$'))
      return read_dollar();
    if (field_ == Field::day_of_month && has(Feature::letter_first) && scanner_.take_letter('W')) {
      int day = 0;
      return read_value(day) && add_nearest(day);
    }
    if (field_ == Field::day_of_month && scanner_.take_letter('L')) return read_last_date();
    if (field_ == Field::day_of_week && scanner_.take_letter('L')) return read_leading_last();
    return read_from_value();
  }

  /// What follows `*`.
  bool read_star() {
    int step = no_step;
    if (!read_step(step)) return false;
    if (step == no_step && has(Feature::lone_star) && !member_is_whole_field())
      return add_listed_star();
    if (with_quirks) spelling_.has_starred_member = true;
    if (step == no_step) spelling_.holds_star = true;
    if (step == 1) spelling_.holds_star_step_1 = true;
    if (field_ == Field::year && step == no_step) return true;
    add_range(bounds_.star_first, star_distance(), step, /*open=*/true);
    return true;
  }

  bool add_listed_star() {
    if (member_begin_ == field_begin_) return refuse(Feature::lone_star);
    values_ |= values_in(bounds_.star_first, 0, 1);
    misread(Misreading::Kind::listed_star, values_in(bounds_.star_first, star_distance(), 1));
    return true;
  }

  /// What follows `?`, which means the same as `*` wherever it is allowed.
  bool read_question_mark() {
    const bool is_day_field = field_ == Field::day_of_month || field_ == Field::day_of_week;
    spelling_.is_question = is_day_field && member_is_whole_field();
    const Feature needed =
        spelling_.is_question ? Feature::question_in_days : Feature::question_anywhere;
    return require(needed) && read_star();
  }

  /// A member that begins with a number or a name.
  bool read_from_value() {
    const bool named = !is_digit(scanner_.peek());
    int first = 0;
    if (!read_value(first)) return false;
    if (field_ != Field::year && scanner_.take('~')) return read_tilde(first);
    if (field_ == Field::day_of_month && scanner_.take_letter('W')) return add_nearest(first);
    if (field_ == Field::day_of_week) {
      const int weekday = weekday_from_sunday(first, bounds_);
      if (scanner_.take_letter('L')) {
        if (has(Feature::letter_first)) return refuse(Feature::letter_first);
        return add_special(context_.fields.weekdays.last, {weekday});
      }
      if (scanner_.take('#')) return read_occurrence({weekday});
    }
    return read_range(first, named);
  }

  /// What follows the `a` of `a`, `a/n`, `a-b` or `a-b/n`. `named` is whether `a` was a name.
  bool read_range(int first, bool named) {
    int last = first;
    int step = no_step;
    const bool has_end = scanner_.take('-');
    const bool mixes_name_and_number = has_end && named == is_digit(scanner_.peek());
    if (has_end && !read_end(last)) return false;
    if (has_end && named && !mixes_name_and_number && field_ == Field::day_of_week &&
        has(Feature::ranged_occurrence) && scanner_.take('#'))
      return read_occurrence(values_in(first, distance_between(first, last), 1));
    if (!read_step(step)) return false;

    if (mixes_name_and_number && has(Feature::ends_alike)) return refuse(Feature::ends_alike);
    if (has_end && first == 7 && weekdays_are(WeekdayNumbers::monday_first)) first = 0;
    if (last < first && !require(Feature::wrapping_range)) return false;
    if (last < first && field_ == Field::year) return fail(Fault::Kind::out_of_range, member());
    if (named && has(Feature::name_drops_step)) step = no_step;

    const bool open = !has_end && step != no_step;
    if (open && !require(Feature::open_step)) return false;
    if (open) last = bounds_.star_last;
    if (last < first && context_.rules->reversed_range != ReversedRange::wraps) [[unlikely]] {
      add_reversed_range(first, last, std::max(step, 1));
    } else if (has(Feature::equal_ends_whole) && last == first && (has_end || open)) [[unlikely]] {
      add_whole_field_for(first, step);
    } else {
      add_range(first, distance_between(first, last), step, open);
    }
    return true;
  }

  /// The `b` of `a-b`.
  bool read_end(int& last) {
    if (field_ != Field::day_of_month || !has(Feature::range_to_last) || !scanner_.take_letter('L'))
      return read_value(last);
    last = bounds_.most;
    return true;
  }

  /// What follows the `#` of `MON#2` or `FRI#L`.
  bool read_occurrence(ValueSet days) {
    DaysOfWeek& weekdays = context_.fields.weekdays;
    if (scanner_.take_letter('L')) {
      return add_special(weekdays.last, days) && require(Feature::hash_last);
    }
    const auto nth = scanner_.take_number(1, 5);
    if (!nth) return fail(Fault::Kind::bad_occurrence, member());
    if (has(Feature::occurrence_ignored) && at_field_end()) {
      values_ |= days;
      misread(Misreading::Kind::occurrence, {});
      return true;
    }
    return add_special(weekdays.nth[*nth - 1], days);
  }

  /// What follows an `L` with no day before it, as in `L5`. Alone, some dialects read it as
  /// Saturday.
  bool read_leading_last() {
    if (has(Feature::letter_first) && is_digit(scanner_.peek())) {
      int day = 0;
      return read_value(day) &&
             add_special(context_.fields.weekdays.last, {weekday_from_sunday(day, bounds_)});
    }
    constexpr int saturday = 6;
    return expect_no_letters() && require(Feature::bare_last_weekday) &&
           add_special(values_, {saturday});
  }

  /// What follows the `L` of `L`, `LW`, `L-3` or `L-3W`.
  bool read_last_date() {
    const bool has_offset = scanner_.take('-');
    const auto offset = has_offset ? scanner_.take_number(0, 30) : 0;
    if (!offset) return fail(Fault::Kind::bad_offset, member());
    const bool nearest = scanner_.take_letter('W');
    DaysOfMonth& days = context_.fields.days;
    if (!add_special(nearest ? days.nearest_weekday_from_end : days.from_end, {*offset}))
      return false;
    if (nearest && has(Feature::nearest_alone)) return refuse(Feature::nearest_alone);

    if (!has_offset) return true;
    if (!require(Feature::from_end)) return false;
    if (*offset == 0 && !require(Feature::zero_from_end)) return false;
    return !nearest || require(Feature::nearest_from_end);
  }

  /// What follows `$`.
  bool read_dollar() {
    context_.fields.days.from_end.insert(0);
    return expect_whole_field();
  }

  /// What follows the `R` of `R` or `R(a-b)`.
  bool read_random() { return read_hash(Feature::random_letter) && expect_whole_field(); }

  /// What follows the `H` of `H` or `H(a-b)`.
  bool read_hash(Feature needed) {
    if (!expect_no_letters()) return false;
    note_pick(context_, member());
    int first = bounds_.least;
    int last = last_distinct_value();
    const bool bounded = scanner_.take('(');
    if (bounded && !(read_value(first) && expect('-') && read_value(last) && expect(')'))) {
      return false;
    }
    if (!require(needed) || !expect_capitals()) return false;
    const bool may_wrap = needed == Feature::hash && has(Feature::wrapping_range);
    if (last < first && !may_wrap) return fail(Fault::Kind::out_of_range, member());
    return read_spread(first, last, bounded);
  }

  /// What follows the `~` of `a~b`, in which either end may be left out.
  bool read_tilde(std::optional<int> written_first) {
    note_pick(context_, since(position() - 1));
    const int first = written_first.value_or(bounds_.least);
    int last = std::max(first, last_distinct_value());
    const bool has_last = is_digit(scanner_.peek()) || is_letter(scanner_.peek());
    if (has_last && !read_value(last)) return false;
    if (!require(Feature::random_value)) return false;
    const bool is_plain = first <= last && scanner_.peek() != '/';
    return (is_plain || require(Feature::hash)) &&
           read_spread(first, last, written_first.has_value() || has_last);
  }

  /// Reads any step after `H` or `~`, and adds the values that the seed picks within the range.
  bool read_spread(int first, int last, bool bounded) {
    int step = no_step;
    if (!read_step(step)) return false;
    const std::string_view seed = context_.options.seed;
    const bool is_strict = has(Feature::strict_hash);
    if (is_strict && step == 1) step = no_step;
    // A day after the 28th would miss some months.
    if (field_ == Field::day_of_month && !bounded && (step == no_step || is_strict)) last = 28;
    if (step == no_step) {
      add_range(first + spread(seed, field_, distance_between(first, last) + 1), 0, step, !bounded);
      return true;
    }
    const int distance = distance_between(first, last);
    if (is_strict && step > distance + 1) return refuse(Feature::strict_hash);
    const int skipped = spread(seed, field_, std::min(step, distance + 1));
    add_range(first + skipped, distance - skipped, step, !bounded);
    return true;
  }

  // Tokens

  /// Leaves `step` alone if none is written.
  bool read_step(int& step) {
    if (!scanner_.take('/')) return true;
    const std::size_t begin = position();
    if (!is_digit(scanner_.peek())) return fail_to_field_end(Fault::Kind::bad_step, begin);
    const std::int64_t number = scanner_.take_number().value_or(0);
    if (number == 0) {
      if (!has(Feature::zero_step)) return fail(Fault::Kind::bad_step, since(begin));
      misread(Misreading::Kind::zero_step, {});
    }
    step = static_cast<int>(std::clamp<std::int64_t>(number, 1, longest_step));
    if (has(Feature::short_step) && step > star_distance())
      return refuse(Feature::short_step, begin);
    return step <= bounds_.star_last || require(Feature::large_step, begin);
  }

  bool read_value(int& value) {
    const std::size_t begin = position();
    if (is_digit(scanner_.peek())) {
      const std::int64_t number = scanner_.take_number().value_or(0);
      if (number < bounds_.least || number > bounds_.most) {
        return fail(Fault::Kind::out_of_range, since(begin));
      }
      spelling_.holds_number = true;
      value = static_cast<int>(number);
      if (value == 7 && weekdays_are(WeekdayNumbers::seven_is_zero)) value = 0;
      return true;
    }
    if (is_letter(scanner_.peek())) return read_name(value);
    if (at_field_end() || scanner_.peek() == ',') {
      return fail_to_field_end(Fault::Kind::missing_value, field_begin_);
    }
    return fail_to_field_end(Fault::Kind::unexpected_text, begin);
  }

  bool read_name(int& value) {
    const std::size_t begin = position();
    std::string_view letters = scanner_.take_while(is_letter);
    // The L of FRIL is left for the caller.
    if (field_ == Field::day_of_week && letters.size() > 3 && to_upper(letters.back()) == 'L') {
      letters.remove_suffix(1);
    }
    const auto index = has(Feature::name_prefixes) ? index_of_prefix(letters, field_)
                                                   : index_of_name(letters, field_);
    if (!index) return fail(Fault::Kind::unknown_name, since(begin));
    scanner_.move_to(begin + letters.size());
    if (has(Feature::numbers_only)) return refuse(Feature::numbers_only, begin);
    value = bounds_.least + *index;
    if (*index == 0 && weekdays_are(WeekdayNumbers::monday_first)) value = 7;
    return letters.size() == 3 || require(Feature::full_names, begin);
  }

  bool expect(char c) {
    return scanner_.take(c) || fail_to_field_end(Fault::Kind::unexpected_text, member_begin_);
  }

  /// More letters after `H` or `L` make a misspelled name.
  bool expect_no_letters() {
    return scanner_.take_while(is_letter).empty() || fail(Fault::Kind::unknown_name, member());
  }

  bool expect_whole_field() {
    return member_is_whole_field() || fail_to_field_end(Fault::Kind::unexpected_text, field_begin_);
  }

  /// Checks the case of a member's `L`, `W` or `H`, which stands at one of its ends. Names may be
  /// in any case.
  bool expect_capitals() {
    if (!has(Feature::capital_letters)) return true;
    const char first = context_.text[member_begin_];
    const char last = context_.text[position() - 1];
    return (first != 'l' && first != 'h' && last != 'l' && last != 'w') ||
           refuse(Feature::capital_letters);
  }

  // Values

  /// Adds every `step`th value from `first` through `first + distance`, going round the end of the
  /// field if need be. `open` is whether the range was written without an end.
  void add_range(int first, int distance, int step, bool open) {
    if (step == no_step) {
      step = 1;
    } else if (context_.syntax != nullptr) {
      context_.syntax->steps.push_back({field_, member(), step, open});
    }

    if (field_ == Field::year) {
      for (int year = first; year <= first + distance; year += step)
        context_.fields.years.insert(year);
    } else {
      values_ |= values_in(first, distance, step);
    }
  }

  /// The values of such a range, in any field but the year.
  ValueSet values_in(int first, int distance, int step) const {
    if (field_ == Field::day_of_week) {
      const int weekday = weekday_from_sunday(first, bounds_);
      const std::uint64_t two_weeks = ValueSet::range(weekday, weekday + distance, step).bits();
      return ValueSet::from_bits(two_weeks | two_weeks >> 7) & all_weekdays;
    }
    const int last = first + distance;
    if (last <= bounds_.most) return ValueSet::range(first, last, step);
    ValueSet values;
    for (int value = first; value <= last; value += step) {
      values.insert(value > bounds_.most ? value - bounds_.cycle : value);
    }
    return values;
  }

  /// Adds a range that runs backwards, in a dialect in which it does not simply wrap.
  void add_reversed_range(int first, int last, int step) {
    const int distance = distance_between(first, last);
    const ValueSet meant = values_in(first, distance, step);
    const ReversedRange rule = context_.rules->reversed_range;
    ValueSet values = meant;
    if (rule == ReversedRange::swapped) {
      values = values_in(last, first - last, step);
    } else if (rule == ReversedRange::starts_early && step == 1) {
      values = values_in(first - 1, distance + 1, step);
    } else if (rule == ReversedRange::resumes_late) {
      const int to_end = bounds_.star_last - first;
      const int landing = first + (to_end / step + 1) * step - bounds_.cycle;
      const int resumed = landing == bounds_.star_first ? landing : landing + 1;
      values = values_in(first, to_end, step);
      if (resumed <= last) values |= values_in(resumed, last - resumed, step);
    }
    values_ |= values;
    if (values != meant || rule == ReversedRange::unreliable)
      misread(Misreading::Kind::reversed_range, meant);
  }

  /// Adds what a range from `value` to itself is, in a dialect in which it goes once round.
  void add_whole_field_for(int value, int step) {
    add_range(bounds_.star_first, star_distance(), step, /*open=*/false);
    // Whoever writes 0-7 does mean the whole week.
    if (field_ == Field::day_of_week && value == 0) return;
    misread(Misreading::Kind::equal_ends, field_ == Field::year ? ValueSet{} : ValueSet{value});
  }

  /// Adds `15W`.
  bool add_nearest(int day) {
    DaysOfMonth& days = context_.fields.days;
    if (day >= 28 && has(Feature::final_sunday_skipped)) days.skips_final_sunday = true;
    if (has(Feature::nearest_alone) && !member_is_whole_field())
      return refuse(Feature::nearest_alone);
    if (day == 31 && has(Feature::nearest_clamped))
      return add_special(days.nearest_weekday_from_end, {0});
    return add_special(days.nearest_weekday, {day});
  }

  /// Adds a member that has `L`, `W` or `#`.
  bool add_special(ValueSet& set, ValueSet values) {
    set |= values;
    if (!require(Feature::last_and_nearest) || !expect_capitals()) return false;
    return member_is_whole_field() ||
           require(field_ == Field::day_of_month ? Feature::listed_dates
                                                 : Feature::listed_weekdays);
  }

  int star_distance() const { return bounds_.star_last - bounds_.star_first; }

  /// A range whose end is before its start runs through the end of the field.
  int distance_between(int first, int last) const {
    return last >= first ? last - first : last - first + bounds_.cycle;
  }

  /// This is less than `bounds_.most` where both 0 and 7 are Sunday.
  int last_distinct_value() const { return bounds_.least + bounds_.cycle - 1; }

  // The dialect, places and faults

  bool has(Feature feature) const {
    return (with_quirks || feature < first_quirk) && context_.rules->has(feature);
  }
  bool weekdays_are(WeekdayNumbers numbers) const {
    return field_ == Field::day_of_week && context_.rules->weekday_numbers == numbers;
  }

  bool at_field_end() const { return scanner_.done() || blank_at(context_.text, position()) != 0; }
  bool member_is_whole_field() const { return member_begin_ == field_begin_ && at_field_end(); }
  Span since(std::size_t begin) const { return between(begin, position()); }
  /// As much of the present member as has been read.
  Span member() const { return since(member_begin_); }

  void misread(Misreading::Kind kind, ValueSet meant) {
    note_misreading(context_, {kind, field_, member(), meant});
  }

  bool require(Feature feature) { return require(feature, member_begin_); }
  bool require(Feature feature, std::size_t begin) {
    return has(feature) || refuse(feature, begin);
  }

  bool refuse(Feature feature) { return refuse(feature, member_begin_); }
  bool refuse(Feature feature, std::size_t begin) {
    context_.fault = {Fault::Kind::unsupported, since(begin), field_, feature};
    return false;
  }

  bool fail(Fault::Kind kind, Span span) {
    context_.fault = {kind, span, field_};
    return false;
  }

  bool fail_to_field_end(Fault::Kind kind, std::size_t begin) {
    std::size_t end = begin;
    while (end < context_.text.size() && blank_at(context_.text, end) == 0) ++end;
    return fail(kind, between(begin, end));
  }

  FieldContext& context_;
  FieldSpelling& spelling_;
  Field field_;
  Bounds bounds_;
  std::size_t field_begin_;
  std::size_t member_begin_;
  Scanner scanner_;
  ValueSet values_;
};

// With every call inlined, the reader's state stays in registers.
template <bool with_quirks>
[[gnu::flatten, gnu::noinline]] bool run_field_reader(FieldContext& context, Field field,
                                                      std::size_t& position,
                                                      FieldSpelling& spelling) {
  FieldReader<with_quirks> reader{context, field, position, spelling};
  const bool valid = reader.read();
  position = reader.position();
  return valid;
}

}  // namespace

bool read_field(FieldContext& context, Field field, std::size_t& position,
                FieldSpelling& spelling) {
  return context.rules->has_quirks ? run_field_reader<true>(context, field, position, spelling)
                                   : run_field_reader<false>(context, field, position, spelling);
}

[[gnu::noinline]] void note_misreading(FieldContext& context, const Misreading& misreading) {
  if (context.syntax != nullptr) context.syntax->misreadings.push_back(misreading);
}

[[gnu::noinline]] void note_pick(FieldContext& context, Span span) {
  // In its own dialect, cronx is the scheduler that picks.
  if (context.syntax != nullptr && context.rules->dialect != Dialect::cron)
    context.syntax->picks.push_back(span);
}

std::optional<int> index_of_name(std::string_view letters, Field field) {
  int index = 0;
  for (const std::string_view name : value_names(field)) {
    if (equal_ignoring_case(letters, letters.size() == 3 ? name.substr(0, 3) : name)) return index;
    ++index;
  }
  return std::nullopt;
}

[[gnu::noinline]] std::optional<int> index_of_prefix(std::string_view letters, Field field) {
  int index = 0;
  for (const std::string_view name : value_names(field)) {
    if (equal_ignoring_case(letters, name.substr(0, letters.size()))) return index;
    ++index;
  }
  return std::nullopt;
}

std::span<const std::string_view> value_names(Field field) {
  if (field == Field::month) return month_names;
  if (field == Field::day_of_week) return weekday_names;
  return {};
}

}  // namespace cronx
