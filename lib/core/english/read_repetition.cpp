// The grammar of how often: every 15 minutes, hourly, twice a day.

#include "core/english/clause.hpp"

namespace cronx::english {
namespace {

using Kind = Word::Kind;

/// `hourly`, `weekly` and so on.
std::optional<Unit> adverb_unit(const Word& word) {
  constexpr std::array<std::string_view, 7> adverbs{"minutely", "hourly",    "daily", "weekly",
                                                    "monthly",  "quarterly", "yearly"};
  if (word.is("everyday")) return Unit::day;
  for (std::size_t i = 0; i < adverbs.size(); ++i)
    if (word.is(adverbs[i])) return static_cast<Unit>(i + 1);
  return std::nullopt;
}

class RepetitionReader {
public:
  RepetitionReader(Words& words, Clauses& clauses)
      : words_(words), clauses_(clauses), start_(words.position()) {}

  bool read() { return frequency() || adverb() || period() || words_.back_to(start_); }

private:
  bool add(Clause::Kind kind, std::int64_t amount, Unit unit) {
    clauses_.push_back({.kind = kind, .amount = amount, .unit = unit});
    return true;
  }

  bool add_every(std::int64_t count, Unit unit) {
    if (count == 0) words_.refuse(words_.since(start_), "{} is no length of time");
    if (unit > Unit::week) return add(Clause::Kind::cadence, count, unit);
    const std::int64_t seconds = count * seconds_in(unit);
    for (const Unit whole : {Unit::day, Unit::week})
      if (seconds == seconds_in(whole)) return add(Clause::Kind::cadence, 1, whole);
    return add(Clause::Kind::period, seconds, Unit::second);
  }

  /// twice a day; 4 times an hour
  bool frequency() {
    int count = words_.skip("once") ? 1 : words_.skip("twice") ? 2 : words_.skip("thrice") ? 3 : 0;
    if (count == 0 && words_.peek().is(Kind::number) && words_.peek(1).is_any("times", "time")) {
      count = words_.take().value;
      words_.take();
    }
    if (count == 0) return words_.back_to(start_);
    std::optional<Unit> unit = adverb_unit(words_.peek());
    if (!unit && words_.peek().is_any("a", "per", "every") && words_.peek(1).is(Kind::unit) &&
        (count > 1 || !words_.peek().is("every"))) {
      words_.take();
      unit = words_.peek().unit();
    }
    if (!unit) {
      if (count == 1 && words_.peek().is_any("every", "per") && period()) return true;
      return words_.back_to(start_);
    }
    words_.take();
    return add(Clause::Kind::frequency, count, *unit);
  }

  bool adverb() {
    if (words_.skip("fortnight")) return add_every(2, Unit::week);
    if (words_.skip_all({"half", "hourly"})) return add_every(30, Unit::minute);
    const std::optional<Unit> unit = adverb_unit(words_.peek());
    if (!unit) return false;
    words_.take();
    return add_every(1, *unit);
  }

  /// every 15 minutes; every other hour; every 1 hour and 30 minutes
  bool period() {
    words_.skip("of", "during", "in", "on", "at");
    if (!words_.skip("every", "per")) return false;
    words_.skip("single");
    if (words_.skip("fortnight")) return add_every(2, Unit::week);
    if (fraction()) return true;
    const Word first = words_.peek();
    if (first.is(Unit::second) && is_second_of_several()) return false;
    const bool second_means_other =
        first.is(Unit::second) &&
        words_.peek(1).is_any(Kind::unit, Kind::weekday, "weekday", "weekend", "to");
    int count = 1;
    if (first.is("other") || second_means_other) count = 2;
    if (first.is_any(Kind::number, Kind::ordinal)) count = first.value;
    if (count != 1 || first.is(Kind::number)) words_.take();
    if (first.is(Kind::number) && and_a_half(count)) return true;
    if (first.is("other") || (first.is(Kind::number) && count > 1)) refuse_skipped_days();
    if (!words_.peek().is(Kind::unit)) return false;
    const Unit unit = words_.take().unit();
    if ((first.is(Kind::ordinal) || second_means_other) && words_.peek().is("of") &&
        unit >= Unit::day) {
      if (unit != Unit::day || count > 10) return false;
      words_.refuse(
          words_.since(start_),
          "{} may be one day of the month or a step; write \"on the 2nd\", or list the days");
    }
    if (unit == Unit::day && count == 1) skip_of_the_week();
    if (unit == Unit::month && words_.skip_all({"that", "has"})) words_.skip(Kind::number);
    if (unit <= Unit::week) return longer_period(count, unit, first.is(Kind::number));
    add_every(count, unit);
    first_month(unit == Unit::quarter ? std::int64_t{3} * count : unit == Unit::month ? count : 0);
    return true;
  }

  /// every one and a half hours
  bool and_a_half(std::int64_t count) {
    if (!words_.peek(3).is_any(Unit::minute, Unit::hour, Unit::day) ||
        !words_.skip_all({"and", "a", "half"}))
      return false;
    return add_every((2 * count + 1) * seconds_in(words_.take().unit()) / 2, Unit::second);
  }

  /// In "every second and fourth Tuesday", the word is no unit.
  bool is_second_of_several() {
    const std::size_t noun = words_.peek(2).is_any("the", "every") ? 3 : 2;
    if (words_.peek(1).is("of") && words_.peek(noun).is_any(Kind::month, Unit::month))
      words_.refuse(words_.peek().span,
                    "{} may be the unit or the 2nd; write \"every second in\" or \"the 2nd of\"");
    return words_.peek(1).is("last") ||
           (words_.peek(1).is_any("and", ",") && words_.peek(2).is_any(Kind::ordinal, "last"));
  }

  /// every 3 months starting in February
  void first_month(std::int64_t step) {
    const std::size_t before = words_.position();
    if (step < 2 || step > 6 || !words_.skip("starting")) return;
    words_.skip("in", "from");
    if (!words_.peek().is(Kind::month) || words_.peek(1).is_any(Kind::number, Kind::ordinal)) {
      words_.back_to(before);
      return;
    }
    const int months = static_cast<int>(step);
    clauses_.push_back(
        {.kind = Clause::Kind::months,
         .values = ValueSet::range((words_.take().value - 1) % months + 1, 12, months)});
  }

  void skip_of_the_week() {
    const std::size_t before = words_.position();
    if (!words_.skip_all({"of", "the"}) || !words_.skip(Unit::week)) words_.back_to(before);
  }

  void refuse_skipped_days() {
    if (!words_.skip(Kind::weekday, "weekday", "weekend", "morning", "afternoon", "evening",
                     "night"))
      return;
    words_.refuse(words_.since(start_),
                  "cron cannot express {}, because it does not count from one run to the next; "
                  "name days of the month, such as \"the first and third Tuesday\"");
  }

  /// half an hour; quarter of an hour; half year
  bool fraction() {
    const std::size_t before = words_.position();
    const int parts = words_.skip("half") ? 2 : words_.skip(Unit::quarter) ? 4 : 0;
    if (parts == 0) return false;
    words_.skip("of");
    words_.skip("a");
    if (parts == 2 && words_.skip(Unit::year)) return add_every(6, Unit::month);
    if (!words_.peek().is_any(Unit::minute, Unit::hour, Unit::day)) return words_.back_to(before);
    return add_every(seconds_in(words_.take().unit()) / parts, Unit::second);
  }

  /// The smaller units that may follow the first. Without a number before the first, they need an
  /// "and".
  bool longer_period(std::int64_t count, Unit unit, bool numbered) {
    std::int64_t seconds = count * seconds_in(unit);
    if (unit != Unit::second && words_.skip_all({"and", "a", "half"}))
      seconds += seconds_in(unit) / 2;
    for (;;) {
      const std::size_t before = words_.position();
      const bool is_tied = skip_separator(words_) || numbered;
      const Word& smaller = words_.peek(1);
      const bool is_offset = words_.peek(2).is_any("past", "after", "before", "to");
      if (!is_tied || !words_.peek().is(Kind::number) || !smaller.is(Kind::unit) ||
          smaller.unit() >= unit || is_offset) {
        words_.back_to(before);
        return add_every(seconds, Unit::second);
      }
      unit = smaller.unit();
      seconds += std::int64_t{words_.take().value} * seconds_in(unit);
      words_.take();
    }
  }

  Words& words_;
  Clauses& clauses_;
  std::size_t start_;
};

}  // namespace

bool read_repetition(Words& words, Clauses& clauses) {
  return RepetitionReader{words, clauses}.read();
}

}  // namespace cronx::english
