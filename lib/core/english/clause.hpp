#pragma once

// make works in three steps: words to clauses (read_*.cpp), clauses to times and days
// (resolve_*.cpp), and those to expressions (make.cpp).

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <cronx/fields.hpp>

#include "core/english/words.hpp"
#include "core/text/words.hpp"

namespace cronx::english {

inline constexpr std::array<int, 5> seconds_in_unit{1, 60, 3600, 86400, 604800};

/// For a second up to a week.
constexpr int seconds_in(Unit unit) { return seconds_in_unit[static_cast<std::size_t>(unit)]; }

enum class DayPart { morning, afternoon, evening, night };

/// A time of day as it was written.
struct Clock {
  /// Since midnight.
  int seconds = 0;
  /// A time such as `5` or `5:30`, which the words round it may put in the afternoon.
  bool open = false;
  /// It has am, pm or a part of the day.
  bool twelve_hour = false;
  Span span{};
};

/// A few words that say one thing about a schedule.
struct Clause {
  enum class Kind {
    clocks,         ///< at 9:00 and 17:30: `clocks`
    period,         ///< every 15 minutes: `amount` seconds
    frequency,      ///< twice an hour: `amount` times in a `unit`
    marks,          ///< at :15 and :45: `values` of a `unit`
    window,         ///< from 9am to 5pm: two `clocks`, less `amount` seconds at the end
    start,          ///< starting at 9am: one of `clocks`
    minute_window,  ///< from :05 to :30, starting at :05: `values`
    day_part,       ///< every morning: `part`
    cadence,        ///< every day, every 3 months: `amount` of a `unit`
    dates,          ///< on the 1st and the last day: `dates`
    weekdays,       ///< on Mondays, on the last Friday: `weekdays`
    months,         ///< in March: `values`, which are empty for "those months"
    years,          ///< in 2030: `years`
    zone,           ///< Asia/Kolkata: `span`
    epoch,          ///< counted from the Unix epoch
    startup,        ///< at startup
  };
  /// How it is tied to the clause before it.
  enum class Joint { none, comma, conjunction };

  Kind kind;
  Span span{};
  Joint joint = Joint::none;
  /// It follows "except".
  bool excepted = false;
  /// It starts with "of" or "in". "Of every month" says where days lie; "every month" also says how
  /// often.
  bool within = false;
  /// The dates of "June 1", or the cadence of "every June". The clause with the month follows.
  bool has_own_month = false;
  /// The months of "November to February".
  bool crosses_new_year = false;

  std::int64_t amount = 0;
  Unit unit = Unit::second;
  DayPart part = DayPart::morning;
  ValueSet values{};
  std::vector<Clock> clocks{};
  DaysOfMonth dates{};
  DaysOfWeek weekdays{};
  Years years{};

  bool is(Kind other) const { return kind == other; }
  bool names_times() const { return kind <= Kind::minute_window; }
  bool names_days() const { return kind >= Kind::day_part && kind <= Kind::years; }
};

using Clauses = std::vector<Clause>;

/// Times on days. "Weekdays at 9 and weekends at 11" is two rules.
using Rule = Clauses;

inline Span span_of(const Rule& rule) {
  return between(rule.front().span.offset, rule.back().span.end());
}

inline bool repeats_within_day(std::span<const Clause> rule) {
  return std::any_of(rule.begin(), rule.end(), [](const Clause& clause) {
    return clause.is(Clause::Kind::period) || clause.is(Clause::Kind::marks) ||
           (clause.is(Clause::Kind::frequency) && clause.unit < Unit::day);
  });
}

struct Phrase {
  std::vector<Rule> rules;
  /// The clauses that hold for all rules: the zone, the epoch and startup.
  Clauses settings;
};

Phrase read_phrase(Words& words);

/// Each adds the clauses that start at the next word and returns true, or takes no word and returns
/// false.
bool read_repetition(Words& words, Clauses& clauses);
bool read_times(Words& words, Clauses& clauses);
bool read_days(Words& words, Clauses& clauses);

std::optional<DayPart> day_part_of(const Word& word);
/// `clock` as a time in `part` of the day.
Clock place_in(DayPart part, Clock clock, const Words& words);

/// Takes `,`, `and` or `, and`, and the like.
inline bool skip_separator(Words& words) {
  const bool comma = words.skip(",", "/");
  return words.skip("and", "or") || comma;
}

struct ListShape {
  int least;
  int most;
  bool wraps = false;
  /// The list follows "between", so its first "and" makes a range.
  bool between = false;
};

/// Reads `1, 5 through 9 and 12` or `0, 7, 14, ..., 56`. `read` takes one value and returns it, or
/// takes nothing; it is told whether the value is the first. Ranges go round within `least` and
/// `most` if `wraps`.
template <class Read>
std::vector<int> read_list(Words& words, ListShape shape, Read read) {
  std::vector<int> values;
  const std::size_t start = words.position();
  for (;;) {
    const std::size_t before = words.position();
    const bool range =
        !values.empty() &&
        (words.skip("to") || (shape.between && values.size() == 1 && words.skip("and")));
    const bool separated = !values.empty() && !range && skip_separator(words);
    const bool series = separated && values.size() > 1 && words.skip_all({"...", ","});
    const std::size_t at = words.position();
    const std::optional<int> value =
        values.empty() || range || separated || shape.wraps ? read(values.empty()) : std::nullopt;
    if (!value) {
      words.back_to(before);
      return values;
    }
    if (*value < shape.least || *value > shape.most) {
      words.refuse(words.since(at), "{} is out of range; use " + std::to_string(shape.least) +
                                        " to " + std::to_string(shape.most));
    }
    if (range || series) {
      const int step = range ? 1 : values.back() - values[values.size() - 2];
      const int size = shape.most - shape.least + 1;
      const int distance =
          *value - values.back() + (shape.wraps && *value < values.back() ? size : 0);
      if (step <= 0 || distance <= 0 || distance % step != 0)
        words.refuse(words.since(start), "{} does not count up to its last value");
      for (int i = step; i < distance; i += step)
        values.push_back((values.back() + step - shape.least) % size + shape.least);
    }
    values.push_back(*value);
  }
}

inline ValueSet set_of(std::span<const int> values) {
  ValueSet set;
  for (const int value : values) set.insert(value);
  return set;
}

/// For each minute of the day, the seconds in which a schedule fires.
using TimesOfDay = std::array<ValueSet, 1440>;

/// What the clauses of one rule say about the time of day. `daily` says that every day is alike.
TimesOfDay resolve_times(std::span<const Clause> rule, bool daily, const Words& words);
/// The days of one rule, as the day, month and year fields of one or more schedules.
std::vector<Fields> resolve_days(std::span<const Clause> rule, const Words& words);

}  // namespace cronx::english
