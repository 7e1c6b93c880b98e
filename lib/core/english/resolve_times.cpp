// From clauses to the seconds of a day.

#include <algorithm>

#include "core/english/clause.hpp"
#include "core/english/wording.hpp"

namespace cronx::english {
namespace {

using Kind = Clause::Kind;

constexpr int noon = 12 * hour_seconds;

/// `last` is past 24 hours when the window runs overnight.
struct Window {
  int first = 0;
  int last = day_seconds - 1;
};

/// What a rule says about the seconds, the minutes or the hours: a step, particular values, or
/// nothing.
struct Level {
  const Clause* source = nullptr;
  int step = 0;
  ValueSet marks{};

  bool is_set() const { return source != nullptr; }
};

class TimeResolver {
public:
  TimeResolver(std::span<const Clause> rule, bool daily, const Words& words)
      : rule_(rule), daily_(daily), words_(words) {}

  TimesOfDay resolve() {
    for (const Clause& clause : rule_)
      if (clause.is(Kind::day_part)) note_once(day_part_, clause);
    for (const Clause& clause : rule_)
      if (!clause.excepted) note(clause);
    apply_frequency();
    apply_minute_window();
    const bool repeats = std::any_of(levels_.begin(), levels_.end(),
                                     [](const Level& level) { return level.is_set(); });
    repeats ? fill_repeating() : fill_clocks();
    for (const Clause& clause : rule_)
      if (clause.excepted && clause.names_times()) leave_out(clause);
    check_frequency();
    return times_;
  }

private:
  [[noreturn]] void refuse_pair(const Clause& earlier, const Clause& later) const {
    words_.refuse_pair(earlier.span, later.span);
  }

  void note_once(const Clause*& slot, const Clause& clause) const {
    if (slot != nullptr) refuse_pair(*slot, clause);
    slot = &clause;
  }

  void note(const Clause& clause) {
    if (clause.is(Kind::clocks)) {
      if (clocks_clause_ != nullptr && clause.joint == Clause::Joint::none)
        refuse_pair(*clocks_clause_, clause);
      clocks_clause_ = &clause;
      clocks_.insert(clocks_.end(), clause.clocks.begin(), clause.clocks.end());
    } else if (clause.is(Kind::period)) {
      if (clause.amount > day_seconds) refuse_uncountable(clause);
      set_step(clause, static_cast<int>(clause.amount));
    } else if (clause.is(Kind::marks)) {
      Level& level = levels_[static_cast<std::size_t>(clause.unit)];
      if (level.is_set() && (level.step != 0 || clause.joint == Clause::Joint::none))
        refuse_pair(*level.source, clause);
      level = {&clause, 0, level.marks | clause.values};
    } else if (clause.is(Kind::window) || clause.is(Kind::start)) {
      if (!windows_.empty() && clause.joint == Clause::Joint::none)
        refuse_pair(*windows_.back(), clause);
      windows_.push_back(&clause);
    } else if (clause.is(Kind::minute_window)) {
      note_once(minute_window_, clause);
    } else if (clause.is(Kind::frequency) && clause.unit <= Unit::day) {
      note_once(frequency_, clause);
    }
  }

  void set_step(const Clause& clause, int seconds) {
    Level& level = levels_[seconds % hour_seconds == 0 ? 2 : seconds % 60 == 0 ? 1 : 0];
    if (level.is_set()) refuse_pair(*level.source, clause);
    level = {&clause, seconds};
  }

  [[noreturn]] void refuse_uncountable(const Clause& period) const {
    words_.refuse(period.span,
                  period.amount > day_seconds
                      ? "cron cannot combine {} with times or days, because it does not count "
                        "from one run to the next; name days of the week or of the month"
                      : "{} does not divide a day, so with other words it needs a first and a "
                        "last time, such as \"from 9am to 5pm\"");
  }

  /// "4 times an hour" is every 15 minutes, unless other words say when.
  void apply_frequency() {
    if (frequency_ == nullptr) return;
    const int whole = seconds_in(frequency_->unit);
    const bool told_when =
        !clocks_.empty() || std::any_of(levels_.begin(), levels_.end(),
                                        [](const Level& level) { return level.is_set(); });
    if (told_when || (frequency_->amount == 1 && whole == day_seconds)) return;
    const auto gap = static_cast<int>(whole / frequency_->amount);
    if (whole % frequency_->amount != 0 ||
        (whole == day_seconds && (!windows_.empty() || gap % 60 != 0)))
      words_.refuse(frequency_->span, "{} does not say when; list the times");
    set_step(*frequency_, gap);
  }

  void check_frequency() const {
    if (frequency_ == nullptr) return;
    std::vector<int> counts(static_cast<std::size_t>(day_seconds / seconds_in(frequency_->unit)));
    for (int minute = 0; minute < 1440; ++minute)
      for (const int second : times_[minute])
        ++counts[(minute * 60 + second) / seconds_in(frequency_->unit)];
    const bool has_gaps = clocks_.empty() || frequency_->unit == Unit::day;
    if (*std::max_element(counts.begin(), counts.end()) != frequency_->amount || !has_gaps)
      words_.refuse(frequency_->span, "{} does not agree with the times that are given");
  }

  void apply_minute_window() {
    if (minute_window_ == nullptr) return;
    const ValueSet ends = minute_window_->values;
    const int step = levels_[1].step / 60;
    if (ends.size() == 1 && !levels_[1].is_set() && levels_[2].step != 0) {
      levels_[1] = {minute_window_, 0, ends};
    } else if (ends.size() == 1 && step != 0 && 60 % step == 0) {
      levels_[1] = {minute_window_, 0,
                    ValueSet::range(step == 1 ? ends.first() : ends.first() % step, 59, step)};
    } else if (ends.size() == 2 && step != 0 && step < 60) {
      levels_[1] = {minute_window_, 0, ValueSet::range(ends.first(), ends.last(), step)};
    } else {
      words_.refuse(minute_window_->span,
                    "{} needs a step that fits in an hour, such as \"every 10 minutes\"");
    }
  }

  Clock placed(const Clock& clock) const {
    if (day_part_ == nullptr) return clock;
    const Clock time = place_in(day_part_->part, clock, words_);
    if (day_part_->part == DayPart::night && time.seconds < noon && !daily_)
      words_.refuse(clock.span,
                    "{} at night may belong to the next day; name the day that it falls on, "
                    "without \"night\"");
    return time;
  }

  /// A time without am or pm is on the 24-hour clock, unless the others in its list cast doubt on
  /// that.
  std::vector<int> settled(const std::vector<Clock>& written) const {
    const bool mixed = std::any_of(written.begin(), written.end(),
                                   [](const Clock& clock) { return clock.twelve_hour; });
    std::vector<int> times;
    for (const Clock& each : written) {
      const Clock clock = placed(each);
      const bool is_midday = clock.seconds >= noon;
      const bool goes_back = !times.empty() && clock.seconds <= times.back();
      if (clock.open && (goes_back || (mixed && !is_midday)))
        words_.refuse(clock.span, "{} needs am or pm");
      times.push_back(clock.seconds);
    }
    return times;
  }

  void insert(int time) { times_[time / 60].insert(time % 60); }

  void fill_clocks() {
    if (!windows_.empty())
      words_.refuse(windows_.front()->span, "{} needs to know how often, such as \"every hour\"");
    if (clocks_.empty() && day_part_ != nullptr)
      words_.refuse(day_part_->span, "{} needs a time, such as \"at 9\"");
    if (clocks_.empty()) insert(0);
    for (const int time : settled(clocks_)) insert(time);
  }

  /// In "1-5pm" and "9am to 5", one end settles the other.
  static void settle_ends(Clock& first, Clock& last) {
    if (first.open && last.twelve_hour && first.seconds % noon + noon < last.seconds)
      first.seconds = first.seconds % noon + noon;
    const bool leads = first.twelve_hour || (!first.open && first.seconds == noon);
    if (last.open && leads && last.seconds <= first.seconds) {
      if (last.seconds + noon > first.seconds) last.seconds += noon;
      last.open = false;
    }
  }

  /// Whether an end without am or pm was probably not meant on the 24-hour clock, as in "9 to 5".
  bool is_doubtful(const Clock& first, const Clock& last) const {
    constexpr int ten_o_clock = 10 * hour_seconds;
    if (first.span.length == 0) return last.open && last.seconds < noon;
    if (last.seconds > first.seconds) return false;
    if (first.open) return first.seconds < ten_o_clock || !words_.text(last.span).starts_with('0');
    return last.open && last.seconds < ten_o_clock && last.seconds + noon > first.seconds;
  }

  Window window_of(const Clause& clause) const {
    Clock first = clause.clocks[0].span.length == 0 ? clause.clocks[0] : placed(clause.clocks[0]);
    Clock last = placed(clause.clocks[1]);
    settle_ends(first, last);
    if (is_doubtful(first, last)) words_.refuse(clause.span, "{} needs am or pm");
    const bool names_an_hour = last.span.length <= 2 && !last.twelve_hour && last.span.length != 0;
    if (names_an_hour && !clause.excepted && !(levels_[1].marks - ValueSet{0}).empty())
      words_.refuse(last.span,
                    "{} may be the start of that hour or all of it; give the minutes too");
    const bool overnight = last.seconds <= first.seconds;
    if (last.seconds == first.seconds && clause.amount == 0)
      words_.refuse(clause.span, "{} starts and ends at the same time");
    const Window window{first.seconds, last.seconds + (overnight ? day_seconds : 0) -
                                           static_cast<int>(clause.amount)};
    if (window.last >= day_seconds && !daily_) {
      words_.refuse(clause.span,
                    "{} runs into the next day, which may not be one of the days named; end it at "
                    "23:59, and give "
                    "the hours from midnight a window of their own");
    }
    return window;
  }

  Window window_from(const Clause& start, int period) const {
    const int first = placed(start.clocks[0]).seconds;
    if (day_seconds % period != 0 || (first >= period && period > hour_seconds))
      words_.refuse(start.span,
                    "{} leaves it open whether the runs go on past midnight; give a last time, or "
                    "the day's first");
    return {first};
  }

  /// The seconds after the start of each step of `top` at which the finer levels fire.
  std::vector<int> offsets_below(std::size_t top) const {
    std::vector<int> offsets{0};
    for (std::size_t index = 0; index < top; ++index) {
      const Level& level = levels_[index];
      const int unit = seconds_in_unit[index];
      if (level.step >= 60 * unit) refuse_pair(*levels_[top].source, *level.source);
      // "Every 10 seconds of even hours" leaves the minutes free. "At second 10 of every hour" does
      // not.
      const bool is_free = index == 1 && levels_[0].is_set() &&
                           (levels_[top].step == 0 || levels_[0].marks.size() != 1);
      const ValueSet unset = is_free ? all_minutes : ValueSet{0};
      const ValueSet marks = level.step != 0  ? ValueSet::range(0, 59, level.step / unit)
                             : level.is_set() ? level.marks
                                              : unset;
      std::vector<int> finer;
      finer.swap(offsets);
      for (const int mark : marks)
        for (const int offset : finer) offsets.push_back(mark * unit + offset);
    }
    return offsets;
  }

  void fill_repeating() {
    const std::size_t top = levels_[2].is_set() ? 2 : levels_[1].is_set() ? 1 : 0;
    const Level& level = levels_[top];
    if (clocks_clause_ != nullptr) refuse_pair(*level.source, *clocks_clause_);
    if (day_part_ != nullptr && windows_.empty())
      words_.refuse(day_part_->span, "{} needs a first and a last time, such as \"from 6 to 11\"");
    const int unit = seconds_in_unit[top];
    const int period = level.step != 0 ? level.step : unit;
    // A bare step counts from the very second at which its window opens.
    const bool is_bare = level.step != 0 &&
                         (top == 0 || (!levels_[0].is_set() && (top == 1 || !levels_[1].is_set())));
    const std::vector<int> offsets = offsets_below(top);
    std::vector<Window> windows;
    for (const Clause* clause : windows_)
      windows.push_back(clause->is(Kind::start) ? window_from(*clause, period)
                                                : window_of(*clause));
    if (windows.empty() && day_seconds % period != 0) refuse_uncountable(*level.source);
    if (windows.empty()) windows.emplace_back();
    for (const Window window : windows) {
      for (int base = is_bare ? window.first : window.first / unit * unit; base <= window.last;
           base += period) {
        if (level.step == 0 && !level.marks.contains(base / unit % (top == 2 ? 24 : 60))) continue;
        for (const int offset : offsets)
          if (base + offset >= window.first && base + offset <= window.last)
            insert((base + offset) % day_seconds);
      }
    }
  }

  void leave_out(const Clause& clause) {
    const TimesOfDay before = times_;
    const auto erase = [&](int time) {
      times_[time / 60] = times_[time / 60] - ValueSet{time % 60};
    };
    if (clause.is(Kind::clocks)) {
      for (const int time : settled(clause.clocks)) erase(time);
    } else if (clause.is(Kind::window)) {
      const Window window = window_of(clause);
      for (int time = window.first; time <= window.last; ++time) erase(time % day_seconds);
    } else if (clause.is(Kind::marks)) {
      for (int minute = 0; minute < 1440; ++minute) {
        if (clause.unit == Unit::second) {
          times_[minute] = times_[minute] - clause.values;
        } else if (clause.values.contains(clause.unit == Unit::hour ? minute / 60 : minute % 60)) {
          times_[minute] = {};
        }
      }
    } else {
      words_.refuse(clause.span, "{} cannot be left out; name times, or a first and a last time");
    }
    if (times_ == before)
      words_.refuse(clause.span, "{} is not among the times, so it cannot be left out");
  }

  std::span<const Clause> rule_;
  bool daily_;
  const Words& words_;

  std::array<Level, 3> levels_{};
  std::vector<Clock> clocks_;
  std::vector<const Clause*> windows_;
  const Clause* clocks_clause_ = nullptr;
  const Clause* minute_window_ = nullptr;
  const Clause* frequency_ = nullptr;
  const Clause* day_part_ = nullptr;
  TimesOfDay times_{};
};

}  // namespace

Clock place_in(DayPart part, Clock clock, const Words& words) {
  // The first and the last hour of each. The night runs on into the morning.
  constexpr std::array<std::array<int, 2>, 4> hours{{{0, 11}, {12, 18}, {16, 23}, {18, 29}}};
  const auto [first, last] = hours[static_cast<std::size_t>(part)];
  const int step = clock.open ? noon : day_seconds;
  for (int time = clock.seconds % step; time / hour_seconds <= last; time += step)
    if (time / hour_seconds >= first) return {time % day_seconds, false, true, clock.span};
  words.refuse(clock.span, "{} is not in that part of the day");
}

TimesOfDay resolve_times(std::span<const Clause> rule, bool daily, const Words& words) {
  return TimeResolver{rule, daily, words}.resolve();
}

}  // namespace cronx::english
