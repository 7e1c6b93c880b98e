#pragma once

#include <chrono>
#include <cstddef>
#include <format>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace cronx {

class ZoneHistory;

/// A stretch of time through which a zone keeps one offset and one abbreviation.
struct ZonePeriod {
  std::chrono::sys_seconds begin;  ///< inclusive
  std::chrono::sys_seconds end;    ///< exclusive
  std::chrono::seconds offset;     ///< east of UTC
  /// How far the clock moves at each end: positive when it is put forward, negative when back.
  std::chrono::seconds jump_at_begin;
  std::chrono::seconds jump_at_end;
};

/// A time zone: a small immutable value, safe to share between threads. A zone is loaded once and
/// kept for the life of the process.
///
///     const auto zone = cronx::Zone::named("asia/kolkata");
///     const std::chrono::sys_seconds epoch{};
///     std::format("{}", zone);   // Asia/Kolkata
///     zone.abbreviation(epoch);  // IST
///     zone.to_local(epoch);      // 1970-01-01 05:30:00
class Zone {
public:
  /// UTC, which needs no zone database.
  Zone() = default;
  [[nodiscard]] static Zone utc() { return {}; }

  /// Takes an IANA name in any letter case, `UTC`, or an offset such as `+05:30`. Throws
  /// ParseError.
  [[nodiscard]] static Zone named(std::string_view name);
  /// Empty where named() would throw.
  [[nodiscard]] static std::optional<Zone> try_named(std::string_view name);
  /// Takes a rule such as `CET-1CEST,M3.5.0,M10.5.0/3`, as `TZ` does. Empty if it is not one.
  [[nodiscard]] static std::optional<Zone> try_posix_rule(std::string_view rule);

  /// The zone that date(1) shows: `TZ`, else /etc/localtime, else UTC. Throws ParseError.
  [[nodiscard]] static Zone local();

  [[nodiscard]] std::string name() const;
  /// Such as `EST`, or `+0545` where the zone has no letters for it.
  [[nodiscard]] std::string abbreviation(std::chrono::sys_seconds time) const;
  [[nodiscard]] ZonePeriod period_at(std::chrono::sys_seconds time) const;

  [[nodiscard]] std::chrono::local_seconds to_local(std::chrono::sys_seconds time) const;
  /// A time that the clock skips gives the instant of the jump. One that it shows twice gives the
  /// first pass.
  [[nodiscard]] std::chrono::sys_seconds to_instant(std::chrono::local_seconds time) const;

  /// Zones are equal when they have the same name, however it was spelled. So a link such as
  /// `US/Eastern` differs from `America/New_York`.
  bool operator==(const Zone&) const = default;

private:
  friend struct std::hash<Zone>;
  explicit Zone(const ZoneHistory& history) : history_(&history) {}

  const ZoneHistory* history_ = nullptr;  // Null stands for UTC.
};

}  // namespace cronx

/// Writes the zone's name, and takes the format specifications of a string.
template <>
struct std::formatter<cronx::Zone> : std::formatter<std::string_view> {
  template <typename Context>
  auto format(const cronx::Zone& zone, Context& context) const {
    return std::formatter<std::string_view>::format(zone.name(), context);
  }
};

/// Equal zones have equal hashes. The values can differ from one process to the next.
template <>
struct std::hash<cronx::Zone> {
  [[nodiscard]] std::size_t operator()(const cronx::Zone& zone) const noexcept {
    return std::hash<const void*>{}(zone.history_);
  }
};
