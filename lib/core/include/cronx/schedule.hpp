#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string_view>
#include <variant>

#include <cronx/dialect.hpp>
#include <cronx/error.hpp>
#include <cronx/fields.hpp>
#include <cronx/zone.hpp>

namespace cronx {

inline constexpr std::size_t max_expression_bytes = 4096;

/// What becomes of a time that the clock jumps over. `run` fires at the jump, if that is under 3
/// hours.
enum class DstGap { run, skip };
/// Which passes of a time that the clock shows twice fire.
enum class DstRepeat { first, last, both };

struct DstRule {
  DstGap gap = DstGap::skip;
  DstRepeat repeat = DstRepeat::both;
  bool operator==(const DstRule&) const = default;
};

struct ParseOptions {
  Dialect dialect = Dialect::cron;
  /// What `H` and `~` are spread by: the job's name.
  std::string_view seed{};
  /// These replace the dialect's rule for fixed-time schedules.
  std::optional<DstGap> dst_gap{};
  std::optional<DstRepeat> dst_repeat{};
};

class ParseResult;
class Upcoming;

/// A set of instants: a small immutable value, safe to share between threads.
///
///     const auto schedule = cronx::Schedule::parse("*/10 * * * *");
///     const auto time = schedule.next(now, cronx::Zone::named("Asia/Kolkata"));
///
/// The searches agree on one set of instants wherever they start, and never allocate. A schedule
/// that has a zone of its own (`CRON_TZ=`) uses it in place of the one passed.
class Schedule {
public:
  enum class Kind { fields, interval, reboot };

  /// Throws ParseError.
  static Schedule parse(std::string_view expression, const ParseOptions& options = {});
  static ParseResult try_parse(std::string_view expression, const ParseOptions& options = {});

  /// Fixed-time unless its minutes or hours keep an even beat, as `*/n` does. Throws
  /// std::invalid_argument if a field is empty or out of range.
  explicit Schedule(const Fields& fields);
  /// `@every`: the multiples of `interval` since the Unix epoch. Throws std::invalid_argument
  /// unless positive.
  static Schedule every(std::chrono::seconds interval);
  /// `@reboot`, which has no times.
  static Schedule reboot();
  /// The same schedule with `zone` as its own.
  Schedule in_zone(const Zone& zone) const;

  /// The first time strictly after `after`.
  std::optional<std::chrono::sys_seconds> next(std::chrono::sys_seconds after,
                                               const Zone& zone) const {
    return if_found(first_after(after, zone));
  }
  /// The last time strictly before `before`.
  std::optional<std::chrono::sys_seconds> prev(std::chrono::sys_seconds before,
                                               const Zone& zone) const {
    return if_found(last_before(before, zone));
  }
  bool matches(std::chrono::sys_seconds time, const Zone& zone) const;
  /// The times strictly after `after`, each found when it is asked for.
  Upcoming upcoming(std::chrono::sys_seconds after, const Zone& zone) const;

  Kind kind() const { return kind_; }
  /// For `Kind::fields`.
  const Fields& fields() const { return fields_; }
  /// For `Kind::interval`.
  std::chrono::seconds interval() const { return interval_; }
  Dialect dialect() const { return dialect_; }
  /// Whether neither the minute field nor the hour field begins with `*`.
  bool is_fixed_time() const { return fixed_time_; }
  DstRule dst_rule() const { return dst_rule_; }
  const std::optional<Zone>& own_zone() const { return own_zone_; }
  /// Its own zone, else `given`, else the dialect's default: UTC for `github` and `aws`, or the
  /// system's.
  Zone zone_or(const std::optional<Zone>& given) const;

  /// Equal in every part. To ask whether two schedules have the same times, see first_difference().
  bool operator==(const Schedule&) const = default;

private:
  friend class ExpressionReader;
  Schedule() = default;

  // The optional is made in the caller, where it costs nothing. GCC would return it through memory.
  static constexpr std::chrono::sys_seconds not_found = std::chrono::sys_seconds::max();
  static std::optional<std::chrono::sys_seconds> if_found(std::chrono::sys_seconds time) {
    if (time == not_found) return std::nullopt;
    return time;
  }
  std::chrono::sys_seconds first_after(std::chrono::sys_seconds after, const Zone& zone) const;
  std::chrono::sys_seconds last_before(std::chrono::sys_seconds before, const Zone& zone) const;

  Fields fields_;
  std::chrono::seconds interval_{};
  std::optional<Zone> own_zone_;
  DstRule dst_rule_;
  Kind kind_ = Kind::fields;
  Dialect dialect_ = Dialect::cron;
  bool fixed_time_ = false;
};

/// A schedule, or the reason why there is none.
class ParseResult {
public:
  explicit ParseResult(const Schedule& schedule) : result_(schedule) {}
  explicit ParseResult(const ParseError& error) : result_(error) {}

  explicit operator bool() const { return std::holds_alternative<Schedule>(result_); }
  const Schedule& operator*() const { return std::get<Schedule>(result_); }
  const Schedule* operator->() const { return &**this; }
  const ParseError& error() const { return std::get<ParseError>(result_); }

private:
  std::variant<Schedule, ParseError> result_;
};

/// A lazy range of fire times. It holds a copy of the schedule, and its iterators refer to it.
class Upcoming {
public:
  class Iterator {
  public:
    using value_type = std::chrono::sys_seconds;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const Upcoming& range, value_type after) : range_(&range), time_(after) { ++*this; }

    value_type operator*() const { return time_; }
    Iterator& operator++() {
      time_ = range_->schedule_.next(time_, range_->zone_).value_or(value_type::max());
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator& other) const { return time_ == other.time_; }

  private:
    const Upcoming* range_ = nullptr;
    value_type time_ = value_type::max();
  };

  Upcoming(const Schedule& schedule, std::chrono::sys_seconds after, const Zone& zone)
      : schedule_(schedule), after_(after), zone_(zone) {}

  Iterator begin() const { return {*this, after_}; }
  Iterator end() const { return {}; }

private:
  Schedule schedule_;
  std::chrono::sys_seconds after_;
  Zone zone_;
};

}  // namespace cronx
