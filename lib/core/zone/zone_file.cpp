#include "core/zone/zone_file.hpp"

#include <sys/stat.h>

#include <cstdint>
#include <cstdio>
#include <memory>

namespace cronx {
namespace {

constexpr std::size_t header_size = 44;
constexpr std::size_t counts_offset = 20;
/// A local time type is an offset of four bytes, a daylight-saving flag and an abbreviation's
/// index.
constexpr std::size_t type_size = 6;
constexpr std::size_t longest_abbreviation = 15;

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

/// The tables that follow a header, as views into the file.
struct DataBlock {
  std::string_view times;
  std::string_view type_indexes;
  std::string_view types;
  std::string_view abbreviations;
  bool has_leap_seconds;
};

/// Removes a header and its data block from the front of `bytes`. Times are `time_size` bytes long.
std::optional<DataBlock> take_block(std::string_view& bytes, std::size_t time_size) {
  if (bytes.size() < header_size || !bytes.starts_with("TZif")) return std::nullopt;
  const auto take = [&bytes](std::size_t size) {
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return taken;
  };
  take(counts_offset);
  const std::uint64_t utc_flag_count = big_endian(take(4));
  const std::uint64_t standard_flag_count = big_endian(take(4));
  const std::uint64_t leap_count = big_endian(take(4));
  const std::uint64_t time_count = big_endian(take(4));
  const std::uint64_t type_count = big_endian(take(4));
  const std::uint64_t character_count = big_endian(take(4));

  const std::uint64_t used =
      time_count * (time_size + 1) + type_count * type_size + character_count;
  // Leap seconds are not counted in Unix time, and only zic needs the flags.
  const std::uint64_t unused = leap_count * (time_size + 4) + standard_flag_count + utc_flag_count;
  if (used + unused > bytes.size()) return std::nullopt;

  const DataBlock block{.times = take(time_count * time_size),
                        .type_indexes = take(time_count),
                        .types = take(type_count * type_size),
                        .abbreviations = take(character_count),
                        .has_leap_seconds = leap_count > 0};
  take(unused);
  return block;
}

std::optional<ClockSetting> setting_in(const DataBlock& block, std::size_t type) {
  if (type >= block.types.size() / type_size) return std::nullopt;
  const std::string_view record = block.types.substr(type * type_size, type_size);
  const std::chrono::seconds offset{static_cast<std::int32_t>(big_endian(record.substr(0, 4)))};
  const std::size_t name_at = big_endian(record.substr(5));
  if (std::chrono::abs(offset) > widest_offset || name_at >= block.abbreviations.size()) {
    return std::nullopt;
  }
  const std::string_view name = block.abbreviations.substr(name_at, longest_abbreviation);
  return ClockSetting{offset, std::string{name.substr(0, name.find('\0'))}};
}

}  // namespace

std::optional<std::string> read_zone_file(const std::string& path) {
  constexpr off_t largest = 1 << 20;
  // TZ can name any path, and opening a FIFO would block.
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > largest) {
    return std::nullopt;
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream{std::fopen(path.c_str(), "re"),
                                                               std::fclose};
  std::string file(static_cast<std::size_t>(status.st_size), '\0');
  if (!stream || std::fread(file.data(), 1, file.size(), stream.get()) != file.size()) {
    return std::nullopt;
  }
  return file;
}

std::string_view closing_rule_of(std::string_view file) {
  if (!file.ends_with('\n')) return {};
  file.remove_suffix(1);
  return file.substr(file.rfind('\n') + 1);
}

std::optional<ZoneData> decode_zone_file(std::string_view file) {
  // The first block has 32-bit times, for old readers. The second has 64-bit times.
  if (!take_block(file, 4)) return std::nullopt;
  const auto block = take_block(file, 8);
  if (!block) return std::nullopt;
  const auto initial = setting_in(*block, 0);
  // What is left of the file is the rule, between two newlines.
  if (!initial || file.size() < 2 || !file.ends_with('\n')) return std::nullopt;

  ZoneData data{.transitions = {{distant_past, *initial}},
                .rule = PosixRule::parse(closing_rule_of(file)),
                .counts_leap_seconds = block->has_leap_seconds};
  data.transitions.reserve(block->type_indexes.size() + 1);
  for (std::size_t i = 0; i < block->type_indexes.size(); ++i) {
    const std::chrono::seconds at{
        static_cast<std::int64_t>(big_endian(block->times.substr(i * 8, 8)))};
    const auto setting = setting_in(*block, big_endian(block->type_indexes.substr(i, 1)));
    if (!setting) return std::nullopt;
    data.transitions.push_back({std::chrono::sys_seconds{at}, *setting});
  }
  return data;
}

}  // namespace cronx
