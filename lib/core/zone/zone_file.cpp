#include "core/zone/zone_file.hpp"

#include <sys/stat.h>

#include <cstdio>
#include <memory>

namespace cronx {
namespace {

constexpr std::size_t header_size = 44;
constexpr std::size_t type_size = 6;

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

/// The tables that follow a header.
struct Block {
  std::string_view times;
  std::string_view type_indexes;
  std::string_view types;
  std::string_view abbreviations;
  std::string_view rest;
};

std::optional<Block> block_at(std::string_view file, std::size_t time_size) {
  if (file.size() < header_size || !file.starts_with("TZif")) return std::nullopt;
  const auto count = [file](std::size_t index) {
    return big_endian(file.substr(20 + 4 * index, 4));
  };
  std::string_view rest = file.substr(header_size);
  bool whole = true;
  const auto take = [&](std::size_t size) {
    whole = whole && size <= rest.size();
    const std::string_view table = rest.substr(0, size);
    rest.remove_prefix(table.size());
    return table;
  };
  Block block{
      take(count(3) * time_size), take(count(3)), take(count(4) * type_size), take(count(5)), {}};
  take(count(2) * (time_size + 4) + count(1) +
       count(0));  // Leap seconds, and flags that only zic needs.
  block.rest = rest;
  return whole ? std::optional{block} : std::nullopt;
}

std::optional<ClockSetting> setting_in(const Block& block, std::size_t type) {
  if (type >= block.types.size() / type_size) return std::nullopt;
  const std::string_view record = block.types.substr(type * type_size, type_size);
  const std::chrono::seconds offset{static_cast<std::int32_t>(big_endian(record.substr(0, 4)))};
  const std::size_t name_at = big_endian(record.substr(5));
  if (std::chrono::abs(offset) > widest_offset || name_at >= block.abbreviations.size())
    return std::nullopt;
  const std::string_view name = block.abbreviations.substr(name_at, 15);
  return ClockSetting{offset, std::string{name.substr(0, name.find('\0'))}};
}

}  // namespace

std::optional<std::string> read_zone_file(const std::string& path) {
  constexpr off_t largest = 1 << 20;
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > largest)
    return std::nullopt;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream{std::fopen(path.c_str(), "re"),
                                                               std::fclose};
  std::string file(static_cast<std::size_t>(status.st_size), '\0');
  if (!stream || std::fread(file.data(), 1, file.size(), stream.get()) != file.size())
    return std::nullopt;
  return file;
}

std::optional<ZoneData> decode_zone_file(std::string_view file) {
  const auto old_block = block_at(file, 4);
  const auto block = old_block ? block_at(old_block->rest, 8) : std::nullopt;
  const auto initial = block ? setting_in(*block, 0) : std::nullopt;
  if (!initial || block->rest.size() < 2 || !block->rest.ends_with('\n')) return std::nullopt;

  // All that is left is the rule, between two newlines.
  ZoneData data{{{distant_past, *initial}},
                PosixRule::parse(block->rest.substr(1, block->rest.size() - 2))};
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
