#include "core/zone/system_zone.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>

#include <cronx/error.hpp>

#include "core/text/text.hpp"
#include "core/zone/database.hpp"
#include "core/zone/same_offsets.hpp"
#include "core/zone/zone_file.hpp"

namespace cronx {
namespace {

/// The IANA name of a file that is in a zone database or links into one.
std::optional<std::string> name_in_path(const std::string& path) {
  constexpr std::string_view marker = "zoneinfo/";
  std::array<char, PATH_MAX> target{};
  const bool is_link = readlink(path.c_str(), target.data(), target.size() - 1) > 0;
  for (const std::string& candidate : {path, is_link ? target.data() : path}) {
    if (const auto at = candidate.rfind(marker); at != std::string::npos) {
      return candidate.substr(at + marker.size());
    }
  }
  return std::nullopt;
}

bool is_mount_point(const std::string& path) {
  struct statx facts{};
  return statx(AT_FDCWD, path.c_str(), 0, 0, &facts) == 0 &&
         (facts.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

/// Whether other programs, given the name of `zone`, would find the rules that its file has.
/// Docker's `-v /etc/localtime:/etc/localtime` follows the link, and so mounts the host's zone over
/// the database's own file for another name.
bool deserves_its_name(const LoadedZone& zone, std::string_view bytes) {
  const std::string& name = zone.history.name();
  if (is_utc_name(name)) return have_same_offsets(zone.history, constant_zone(name, {}));
  if (is_mount_point(zone.path)) return false;
  if (read_zone_file(database_path(name)) == bytes) return true;
  const auto listed = database_zone(name);
  return !listed || have_same_offsets(zone.history, listed->history);
}

}  // namespace

std::optional<LoadedZone> rule_zone(const std::string& text) {
  const auto rule = PosixRule::parse(text);
  if (!rule) return std::nullopt;
  return LoadedZone{{text, {{{distant_past, rule->standard}}, rule}}};
}

std::string portable_name(const Zone& zone) {
  std::string name = zone.name();
  if (!name.starts_with('/')) return name;
  const auto rule = rule_zone(std::string{closing_rule_of(read_zone_file(name).value_or(""))});
  return rule && have_same_offsets(zone, rule->history) ? rule->history.name() : name;
}

LoadedZone system_zone(const std::string& setting, const std::string& directory) {
  const bool is_path = setting.starts_with('/');
  const std::string path = is_path ? setting : fmt::format("{}/{}", directory, setting);
  if (const auto bytes = read_zone_file(path)) {
    const auto data = decode_zone_file(*bytes);
    if (!data) {
      throw ParseError{fmt::format("the system's time zone, {}, is not a zone file", path)};
    }
    if (data->counts_leap_seconds) {
      throw ParseError{fmt::format(
          "the system's time zone, {}, counts leap seconds, which would put every time out by "
          "nearly half a minute; set TZ to the zone's name without right/",
          path)};
    }
    const std::optional<std::string> name = is_path ? name_in_path(path) : setting;
    LoadedZone zone{{name.value_or(path), *data}, path, stable_hash(*bytes)};
    if (name && !deserves_its_name(zone, *bytes)) zone.history = {path, *data};
    return zone;
  }
  if (auto zone = rule_zone(setting)) return std::move(*zone);
  if (path == system_zone_file) return {constant_zone("UTC", {}), path};
  if (is_path) throw ParseError{fmt::format("TZ: cannot read the zone file {}", path)};
  if (auto named = database_zone(setting)) return std::move(*named);
  throw ParseError{fmt::format("TZ: {}", unknown_zone(setting).what())};
}

}  // namespace cronx
