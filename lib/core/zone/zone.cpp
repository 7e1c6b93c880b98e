#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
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

/// Returns the history cached under `key`, calling `load` for it the first time. It is null if
/// `load` gives nothing. Histories are never freed, so that a Zone can be a plain pointer which
/// stays valid even while static objects are destroyed.
template <typename Load>
const ZoneHistory* cached_history(const std::string& key, Load load) {
  static std::mutex mutex;
  static auto& histories = *new std::map<std::string, ZoneHistory>;
  const std::scoped_lock lock{mutex};
  if (const auto known = histories.find(key); known != histories.end()) return &known->second;
  std::optional<ZoneHistory> loaded = load();
  if (!loaded) return nullptr;
  return &histories.emplace(key, std::move(*loaded)).first->second;
}

bool is_utc(std::string_view name) {
  return equal_ignoring_case(name, "UTC") || equal_ignoring_case(name, "Etc/UTC") || name == "Z";
}

ZoneHistory constant_zone(const std::string& name, seconds offset) {
  return {name, {{{distant_past, {offset, name}}}}};
}

std::optional<ZoneHistory> fixed_offset(std::string_view text) {
  Scanner scanner{text};
  const auto offset = take_utc_offset(scanner);
  if (!offset || !scanner.done() || offset->count() % 60 != 0) return std::nullopt;
  const auto minutes = std::abs(offset->count()) / 60;
  return constant_zone(
      fmt::format("{}{:02}:{:02}", *offset < seconds{} ? '-' : '+', minutes / 60, minutes % 60),
      *offset);
}

/// The IANA name of a file that is in a zone database or links into one, and otherwise its path.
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

/// Reads `setting`, the value of TZ, as a zone file and then as a POSIX rule, which is the order of
/// the C library. Last, it tries a name in any letter case.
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
  if (path == system_zone_file) return constant_zone("UTC", {});
  if (is_path) throw ParseError{fmt::format("TZ: cannot read the zone file {}", path)};
  if (auto named = database_zone(setting)) return std::move(*named);
  throw ParseError{fmt::format("TZ: {}", unknown_zone(setting).what())};
}

}  // namespace

std::optional<Zone> Zone::try_named(std::string_view name) {
  if (is_utc(name)) return utc();
  const ZoneHistory* const history = cached_history(lowered(name), [=] {
    return looks_like_offset(name) ? fixed_offset(name) : database_zone(name);
  });
  if (history == nullptr) return std::nullopt;
  return Zone{*history};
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
  // The keys of named zones are in lower case, so this prefix cannot collide with them.
  return Zone{*cached_history(("TZ=" + setting).append(directory),
                              [&] { return system_zone(setting, directory); })};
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
