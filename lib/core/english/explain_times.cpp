// The words for a schedule's times of day.

#include "core/english/wording.hpp"

namespace cronx::english {
namespace {

bool is_odd_values(ValueSet set) { return set == (all_minutes & odd_numbers); }

void append_period(std::string& out, long long seconds) {
  struct Unit {
    int seconds;
    std::string_view name;
  };
  constexpr std::array<Unit, 4> units{
      {{day_seconds, "day"}, {hour_seconds, "hour"}, {minute_seconds, "minute"}, {1, "second"}}};
  for (const Unit& unit : units) {
    if (seconds % unit.seconds != 0) continue;
    if (seconds == unit.seconds) {
      out += unit.name;
    } else {
      out += counted(seconds / unit.seconds, unit.name);
    }
    return;
  }
}

class TimeWriter {
public:
  TimeWriter(std::string& out, const Fields& fields, bool daily, const ExplainOptions& options)
      : out_(out),
        seconds_(fields.seconds),
        minutes_(fields.minutes),
        hours_(fields.hours),
        daily_(daily),
        twelve_hour_(options.twelve_hour) {}

  TimeWording write() {
    const int count = seconds_.size() * minutes_.size() * hours_.size();
    if (count <= 3) return points();
    if (hours_ == all_hours) return nested();
    // Four times are quicker read than worked out, unless they are the familiar `0 */6`.
    if (count == 4 && once_an_hour() && step_of(hours_) > 1 && first_in(hours_.first()) != 0)
      return points();
    if (once_an_hour() && daily_ && hours_.size() == 23) return all_hours_but_one();
    if (once_an_hour() && daily_ && cycle_of(hours_, 24) != 0) {
      every(step_of(hours_) * hour_seconds);
      out_ += ", starting at ";
      clock(first_in(hours_.first()));
      return TimeWording::cycle;
    }
    if (windows()) return TimeWording::window;
    return count <= (once_an_hour() ? 8 : 6) ? points() : nested();
  }

private:
  /// The first and last hour of a stretch in which the times are evenly spaced.
  struct Window {
    int first;
    int last;
  };

  bool once_an_hour() const { return seconds_.size() == 1 && minutes_.size() == 1; }
  bool on_the_minute() const { return seconds_ == ValueSet{0}; }
  int first_in(int hour) const {
    return hour * hour_seconds + minutes_.first() * 60 + seconds_.first();
  }
  int last_in(int hour) const {
    return hour * hour_seconds + minutes_.last() * 60 + seconds_.last();
  }

  /// The hours as one run. Past midnight that is true only if every day is alike, and natural only
  /// if it is about a night long.
  Run hour_run() const {
    const Run run = as_run(hours_, all_hours);
    return run.first <= run.last || (daily_ && run.length <= 16) ? run : Run{};
  }

  void mark(int value) {
    out_ += ':';
    two_digits(value);
  }

  void two_digits(int value) {
    out_ += static_cast<char>('0' + value / 10);
    out_ += static_cast<char>('0' + value % 10);
  }

  void clock(int time) { clock(time, !on_the_minute()); }

  void clock(int time, bool with_seconds) {
    const int hour = time / hour_seconds;
    if (twelve_hour_) {
      append_number(out_, (hour + 11) % 12 + 1);
    } else {
      two_digits(hour);
    }
    mark(time / 60 % 60);
    if (with_seconds) mark(time % 60);
    if (twelve_hour_) out_ += hour < 12 ? " AM" : " PM";
  }

  void every(int seconds) {
    out_ += "Every ";
    append_period(out_, seconds);
  }

  void window(Window hours) {
    out_ += " from ";
    clock(first_in(hours.first));
    out_ += " through ";
    clock(last_in(hours.last));
  }

  /// At 06:00 and 18:00
  TimeWording points() {
    std::array<int, 8> times{};
    std::size_t count = 0;
    for (const int hour : hours_)
      for (const int minute : minutes_)
        for (const int second : seconds_)
          times[count++] = hour * hour_seconds + minute * 60 + second;
    out_ += "At ";
    append_list(out_, {times.data(), count}, [&](int time) { clock(time); }, {.shortened = false});
    return TimeWording::points;
  }

  /// At :47 of every hour except 08:47
  TimeWording all_hours_but_one() {
    const int left_out = (all_hours - hours_).first();
    hours_ = all_hours;
    nested();
    out_ += out_.ends_with("the hour") ? ", except " : " except ";
    clock(first_in(left_out));
    return TimeWording::cycle;
  }

  /// The seconds between the times within an hour, if they are evenly spaced, or 0.
  int gap_within_hour() const {
    if (once_an_hour()) return hour_seconds;
    if (seconds_.size() == 1) return step_of(minutes_) * 60;
    if (minutes_.size() == 1) return step_of(seconds_);
    return step_of(minutes_) == 1 ? cycle_of(seconds_, 60) : 0;
  }

  /// Every 15 minutes from 09:00 through 17:45. False, with nothing written, if two windows are not
  /// enough.
  bool windows() {
    const int gap = gap_within_hour();
    if (gap == 0) return false;
    const int per_hour = seconds_.size() * minutes_.size();
    const bool seamless = gap * per_hour == hour_seconds;
    if (const Run run = hour_run(); run.length == 1 || (seamless && run.length > 1)) {
      every(gap);
      window({run.first, run.last});
      return true;
    }
    if (const int step = step_of(hours_); once_an_hour() && step != 0 && 24 % step == 0) {
      every(step * hour_seconds);
      window({hours_.first(), hours_.last()});
      return true;
    }
    const ValueSet starts = seamless ? hours_ - ValueSet::from_bits(hours_.bits() << 1) : hours_;
    const ValueSet ends = seamless ? hours_ - ValueSet::from_bits(hours_.bits() >> 1) : hours_;
    const Window early{starts.first(), ends.first()};
    const Window late{starts.last(), ends.last()};
    const auto is_long = [&](Window hours) {
      return (hours.last - hours.first + 1) * per_hour >= 3;
    };
    if (starts.size() != 2 || !is_long(early) || !is_long(late)) return false;
    every(gap);
    window(early);
    out_ += " and";
    window(late);
    return true;
  }

  /// Seconds of minutes of hours, which can say anything.
  TimeWording nested() {
    if (hours_ == all_hours && whole_cycle()) return TimeWording::cycle;
    const bool names_minutes = on_the_minute() ? minutes_alone() : seconds_and_minutes();
    if (hours_ == all_hours) {
      if (names_minutes) out_ += " of every hour";
      return TimeWording::cycle;
    }
    if (const Run run = hour_run(); run.length > 1) {
      if (names_minutes) out_ += " of every hour";
      window({run.first, run.last});
      return TimeWording::window;
    }
    out_ += names_minutes ? " of " : " during ";
    hour_list();
    return TimeWording::cycle;
  }

  /// The forms that suit only a schedule that fires in every hour.
  bool whole_cycle() {
    if (seconds_.size() != 1) return false;
    const int cycle = cycle_of(minutes_, 60);
    if (!on_the_minute() && once_an_hour()) {
      out_ += "At ";
      if (minutes_.first() != 0) {
        out_ += counted(minutes_.first(), "minute");
        out_ += " and ";
      }
      out_ += counted(seconds_.first(), "second");
      out_ += " past every hour";
    } else if (!on_the_minute() && plain_cycle_of(minutes_, 60) != 0) {
      every(cycle * 60);
      out_ += ", at ";
      out_ += counted(seconds_.first(), "second");
      out_ += " past the minute";
    } else if (on_the_minute() && minutes_ == ValueSet{0}) {
      out_ += daily_ ? "Every hour, on the hour" : "Every hour at :00";
    } else if (on_the_minute() && daily_ && cycle > 2 && minutes_.size() > 4 &&
               !minutes_.contains(0)) {
      every(cycle * 60);
      out_ += ", starting at ";
      mark(minutes_.first());
    } else {
      return false;
    }
    return true;
  }

  /// Both return whether they named particular minutes, which then need "of every hour".
  bool minutes_alone() {
    if (cycle_words(minutes_, minute_seconds)) return false;
    const int step = step_of(minutes_);
    // `*/7` runs right through the hour and then stumbles, so "every 7 minutes" would mislead.
    const bool stumbles = minutes_.first() + 60 - minutes_.last() < 2 * step && 60 % step != 0;
    if (step != 0 && minutes_.size() > 4 && !stumbles) {
      every(step * 60);
      out_ += " from ";
      mark(minutes_.first());
      out_ += " through ";
      mark(minutes_.last());
    } else {
      out_ += "At ";
      minute_list();
    }
    return true;
  }

  bool seconds_and_minutes() {
    const bool repeats = cycle_words(seconds_, 1);
    if (!repeats) {
      out_ += seconds_.size() == 1 ? "At second " : "At seconds ";
      append_list(out_, Values{seconds_}.all(), [&](int second) { append_number(out_, second); });
    }
    if (repeats && minutes_ == all_minutes) return false;
    out_ += repeats ? " during " : " of ";
    const int cycle = plain_cycle_of(minutes_, 60);
    if (cycle == 1) {
      out_ += "every minute";
    } else if (cycle == 2 || is_odd_values(minutes_)) {
      out_ += cycle == 2 ? "every even minute" : "every odd minute";
    } else if (cycle != 0 && minutes_.size() > 4) {
      out_ += "every ";
      append_ordinal(out_, cycle);
      out_ += " minute";
    } else {
      out_ += minutes_.size() == 1 ? "minute " : "minutes ";
      minute_list();
      return true;
    }
    return false;
  }

  /// Every 10 minutes; Every odd second. False, with nothing written, for any other set.
  bool cycle_words(ValueSet set, int unit) {
    if (const int cycle = plain_cycle_of(set, 60); cycle != 0) {
      every(cycle * unit);
      return true;
    }
    if (!is_odd_values(set)) return false;
    out_ += "Every odd ";
    append_period(out_, unit);
    return true;
  }

  void minute_list() {
    append_list(out_, Values{minutes_}.all(), [&](int minute) { mark(minute); });
  }

  void hour_list() {
    if (cycle_of(hours_, 24) == 2) {
      out_ += hours_.contains(0) ? "even hours" : "odd hours";
      return;
    }
    out_ += "the ";
    append_list(out_, Values{hours_}.all(), [&](int hour) { clock(hour * hour_seconds, false); });
    out_ += hours_.size() == 1 ? " hour" : " hours";
  }

  std::string& out_;
  ValueSet seconds_;
  ValueSet minutes_;
  ValueSet hours_;
  bool daily_;
  bool twelve_hour_;
};

}  // namespace

TimeWording append_times(std::string& out, const Fields& fields, bool daily,
                         const ExplainOptions& options) {
  return TimeWriter{out, fields, daily, options}.write();
}

void append_time_field(std::string& out, const Fields& fields, Field field,
                       const ExplainOptions& options) {
  const bool is_hour = field == Field::hour;
  const ValueSet set = is_hour                  ? fields.hours
                       : field == Field::minute ? fields.minutes
                                                : fields.seconds;
  if (set == (is_hour ? all_hours : all_minutes)) {
    out += "every ";
    out += name_of(field);
    return;
  }
  const bool twelve_hour = is_hour && options.twelve_hour;
  if (!twelve_hour) {
    out += name_of(field);
    out += set.size() == 1 ? " " : "s ";
  }
  append_list(out, Values{set}.all(), [&](int value) {
    append_number(out, twelve_hour ? (value + 11) % 12 + 1 : value);
    if (twelve_hour) out += value < 12 ? " AM" : " PM";
  });
}

void append_interval(std::string& out, std::chrono::seconds interval) {
  const long long seconds = interval.count();
  out += "Every ";
  // "90 minutes" is how people say it, but nobody says "5415 seconds".
  const long long unit = seconds % hour_seconds == 0 ? hour_seconds : seconds % 60 == 0 ? 60 : 1;
  if (seconds % day_seconds == 0 || seconds / unit <= 180) {
    append_period(out, seconds);
  } else {
    const std::array<long long, 4> counts{seconds / day_seconds, seconds / hour_seconds % 24,
                                          seconds / 60 % 60, seconds % 60};
    constexpr std::array<std::string_view, 4> names{"day", "hour", "minute", "second"};
    ValueSet used;
    for (int i = 0; i < 4; ++i)
      if (counts[i] != 0) used.insert(i);
    append_list(out, Values{used}.all(), [&](int i) { out += counted(counts[i], names[i]); },
                {.shortened = false});
  }
  // Zones differ by whole quarter hours, so a divisor of that falls on the same marks of every
  // clock.
  if (hour_seconds / 4 % seconds != 0) out += ", counted from the Unix epoch";
}

}  // namespace cronx::english
