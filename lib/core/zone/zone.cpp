#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include <cronx/error.hpp>
#include <cronx/zone.hpp>

#include "core/text/words.hpp"
#include "core/zone/database.hpp"
#include "core/zone/offset.hpp"
#include "core/zone/system_zone.hpp"

namespace cronx {
namespace {

using std::chrono::seconds;
using std::chrono::sys_seconds;

constexpr const char* system_zone_directory = "/usr/share/zoneinfo";

/// The one spelling of an offset, such as `+05:30` for `+0530`.
std::string offset_name(seconds offset) {
  const auto minutes = std::abs(offset.count()) / 60;
  return fmt::format("{}{:02}:{:02}", offset < seconds{} ? '-' : '+', minutes / 60, minutes % 60);
}

const ZoneHistory* offset_history(std::string_view text) {
  Scanner scanner{text};
  const auto offset = take_utc_offset(scanner);
  if (!offset || !scanner.done() || offset->count() % 60 != 0) return nullptr;
  const std::string name = offset_name(*offset);
  return cached_history(name, [=] { return LoadedZone{constant_zone(name, *offset)}; });
}

const ZoneHistory* database_history(std::string_view name) {
  return cached_history(lowered(name), [name = std::string{name}] { return database_zone(name); });
}

}  // namespace

std::optional<Zone> Zone::try_named(std::string_view name) {
  if (is_utc_name(name)) return utc();
  const ZoneHistory* const history =
      looks_like_offset(name) ? offset_history(name) : database_history(name);
  if (history == nullptr) return std::nullopt;
  return Zone{*history};
}

Zone Zone::named(std::string_view name) {
  if (const auto zone = try_named(name)) return *zone;
  throw zone_name_error(name);
}

std::optional<Zone> Zone::try_posix_rule(std::string_view rule) {
  const std::string text{rule};
  const ZoneHistory* const history =
      cached_history("RULE=" + text, [=] { return rule_zone(text); });
  if (history == nullptr) return std::nullopt;
  return Zone{*history};
}

Zone Zone::local() {
  const char* variable = std::getenv("TZ");
  std::string setting = variable != nullptr ? variable : system_zone_file;
  if (setting.starts_with(':')) setting.erase(0, 1);
  if (setting.empty() || is_utc_name(setting)) return utc();

  const char* tzdir = std::getenv("TZDIR");
  const std::string directory = tzdir != nullptr && *tzdir != '\0' ? tzdir : system_zone_directory;
  // The keys of named zones are in lower case, so this prefix cannot collide with them.
  return Zone{*cached_history(("TZ=" + setting).append(directory),
                              [=] { return system_zone(setting, directory); })};
}

std::string Zone::name() const { return history_ != nullptr ? history_->name() : "UTC"; }

std::string Zone::abbreviation(sys_seconds time) const {
  return history_ != nullptr ? history_->abbreviation_at(time) : "UTC";
}

ZonePeriod Zone::period_at(sys_seconds time) const {
  if (history_ == nullptr) return {distant_past, distant_future, {}, {}, {}};
  return history_->period_at(time);
}

std::chrono::local_seconds Zone::to_local(sys_seconds time) const {
  return std::chrono::local_seconds{time.time_since_epoch() + period_at(time).offset};
}

sys_seconds Zone::to_instant(std::chrono::local_seconds time) const {
  // Walks forward to the first period whose clock has not yet passed `time` when it ends.
  const sys_seconds as_utc{time.time_since_epoch()};
  ZonePeriod period = period_at(as_utc - widest_offset);
  while (as_utc - period.offset >= period.end && period.end != distant_future)
    period = period_at(period.end);
  return std::max(as_utc - period.offset, period.begin);
}

}  // namespace cronx
