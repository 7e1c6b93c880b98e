#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <map>
#include <mutex>

#include <cronx/error.hpp>
#include <cronx/zone.hpp>

#include "core/text/words.hpp"
#include "core/zone/database.hpp"
#include "core/zone/offset.hpp"
#include "core/zone/zone_file.hpp"

namespace cronx {
namespace {

using std::chrono::seconds;
using std::chrono::sys_seconds;

constexpr const char* system_zone_file = "/etc/localtime";
constexpr const char* system_zone_directory = "/usr/share/zoneinfo";

/// Loads each zone once, and is null if `load` gives nothing. Histories are never freed, so a Zone
/// is one pointer and outlives everything.
template <typename Load>
const ZoneHistory* remembered(const std::string& key, Load load) {
  static std::mutex mutex;
  static auto& histories = *new std::map<std::string, ZoneHistory>;
  const std::scoped_lock lock{mutex};
  if (const auto known = histories.find(key); known != histories.end()) return &known->second;
  std::optional<ZoneHistory> loaded = load();
  return loaded ? &histories.emplace(key, std::move(*loaded)).first->second : nullptr;
}

bool is_utc(std::string_view name) {
  return equal_ignoring_case(name, "UTC") || equal_ignoring_case(name, "Etc/UTC") || name == "Z";
}

ZoneHistory unchanging(const std::string& name, seconds offset) {
  return {name, {{{distant_past, {offset, name}}}}};
}

std::optional<ZoneHistory> fixed_offset(std::string_view text) {
  Scanner scanner{text};
  const auto offset = take_utc_offset(scanner);
  if (!offset || !scanner.done() || offset->count() % 60 != 0) return std::nullopt;
  const auto minutes = std::abs(offset->count()) / 60;
  return unchanging(
      fmt::format("{}{:02}:{:02}", *offset < seconds{} ? '-' : '+', minutes / 60, minutes % 60),
      *offset);
}

/// The IANA name if the file is, or links to, one of a database's.
std::string name_of_file(const std::string& path) {
  constexpr std::string_view marker = "zoneinfo/";
  std::array<char, PATH_MAX> target{};
  const bool is_link = readlink(path.c_str(), target.data(), target.size() - 1) > 0;
  for (const std::string& candidate : {path, is_link ? target.data() : path}) {
    if (const auto at = candidate.rfind(marker); at != std::string::npos)
      return candidate.substr(at + marker.size());
  }
  return path;
}

/// A zone file, or else a POSIX rule, which is the order that the C library tries.
ZoneHistory system_zone(const std::string& setting, std::string_view directory) {
  const bool is_path = setting.starts_with('/');
  const std::string path = is_path ? setting : fmt::format("{}/{}", directory, setting);
  if (const auto file = read_zone_file(path)) {
    const auto data = decode_zone_file(*file);
    if (!data)
      throw ParseError{fmt::format("the system's time zone, {}, is not a zone file", path)};
    return {is_path ? name_of_file(path) : setting, *data};
  }
  if (const auto rule = PosixRule::parse(setting))
    return {setting, {{{distant_past, rule->standard}}, rule}};
  if (path == system_zone_file) return unchanging("UTC", {});
  if (is_path) throw ParseError{fmt::format("TZ: cannot read the zone file {}", path)};
  if (auto named = database_zone(setting)) return std::move(*named);
  throw ParseError{fmt::format("TZ: {}", unknown_zone(setting).what())};
}

}  // namespace

std::optional<Zone> Zone::try_named(std::string_view name) {
  if (is_utc(name)) return utc();
  const ZoneHistory* const history = remembered(lowered(name), [=] {
    return looks_like_offset(name) ? fixed_offset(name) : database_zone(name);
  });
  return history != nullptr ? std::optional{Zone{*history}} : std::nullopt;
}

Zone Zone::named(std::string_view name) {
  if (const auto zone = try_named(name)) return *zone;
  throw zone_name_error(name);
}

Zone Zone::local() {
  const char* variable = std::getenv("TZ");
  std::string setting = variable != nullptr ? variable : system_zone_file;
  if (setting.starts_with(':')) setting.erase(0, 1);
  if (setting.empty() || is_utc(setting)) return utc();

  const char* tzdir = std::getenv("TZDIR");
  const std::string_view directory =
      tzdir != nullptr && *tzdir != '\0' ? tzdir : system_zone_directory;
  // Upper case keeps these keys apart from those of named zones.
  return Zone{*remembered(("TZ=" + setting).append(directory),
                          [&] { return system_zone(setting, directory); })};
}

std::string Zone::name() const { return history_ != nullptr ? history_->name() : "UTC"; }

std::string Zone::abbreviation(sys_seconds time) const {
  return history_ != nullptr ? history_->abbreviation_at(time) : "UTC";
}

ZonePeriod Zone::period_at(sys_seconds time) const {
  return history_ != nullptr ? history_->period_at(time)
                             : ZonePeriod{distant_past, distant_future, {}, {}, {}};
}

std::chrono::local_seconds Zone::to_local(sys_seconds time) const {
  return std::chrono::local_seconds{time.time_since_epoch() + period_at(time).offset};
}

sys_seconds Zone::to_instant(std::chrono::local_seconds time) const {
  const sys_seconds as_utc{time.time_since_epoch()};
  ZonePeriod period = period_at(as_utc - widest_offset);
  while (as_utc - period.offset >= period.end && period.end != distant_future)
    period = period_at(period.end);
  return std::max(as_utc - period.offset, period.begin);
}

}  // namespace cronx
