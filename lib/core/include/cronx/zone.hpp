#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace cronx {

class ZoneHistory;

/// A stretch of time through which a zone's clock runs undisturbed.
struct ZonePeriod {
  std::chrono::sys_seconds begin;  ///< inclusive
  std::chrono::sys_seconds end;    ///< exclusive
  std::chrono::seconds offset;     ///< east of UTC
  std::chrono::seconds
      jump_at_begin;  ///< positive when the clock was put forward, negative when back
  std::chrono::seconds jump_at_end;
};

/// A time zone: a small immutable value, safe to share between threads.
///
///     const auto zone = cronx::Zone::named("Asia/Kolkata");
///     const std::chrono::local_seconds wall_clock = zone.to_local(instant);
class Zone {
public:
  /// UTC, which needs no zone database.
  Zone() = default;
  static Zone utc() { return {}; }

  /// An IANA name in any letter case, `UTC`, or an offset such as `+05:30`. Throws ParseError.
  static Zone named(std::string_view name);
  static std::optional<Zone> try_named(std::string_view name);

  /// The zone that date(1) shows: `TZ`, else /etc/localtime, else UTC. Throws ParseError.
  static Zone local();

  std::string name() const;
  /// Such as `EST`, or `+0545` where there is none.
  std::string abbreviation(std::chrono::sys_seconds time) const;
  ZonePeriod period_at(std::chrono::sys_seconds time) const;

  std::chrono::local_seconds to_local(std::chrono::sys_seconds time) const;
  /// A time that the clock skips gives the instant of the jump; one that it shows twice gives the
  /// first.
  std::chrono::sys_seconds to_instant(std::chrono::local_seconds time) const;

  bool operator==(const Zone&) const = default;

private:
  explicit Zone(const ZoneHistory& history) : history_(&history) {}

  const ZoneHistory* history_ = nullptr;  // Lives as long as the process. Null is UTC.
};

}  // namespace cronx
