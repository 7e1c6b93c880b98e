#pragma once

#include <chrono>
#include <optional>

#include "core/text/scanner.hpp"

namespace cronx {

constexpr bool looks_like_offset(std::string_view text) {
  return text.starts_with('+') || text.starts_with('-');
}

/// Reads `+05:30`, `+0530`, `-08`, or `-00:44:30` as Monrovia had until 1972.
constexpr std::optional<std::chrono::seconds> take_utc_offset(Scanner& scanner) {
  const bool west = scanner.take('-');
  if (!west && !scanner.take('+')) return std::nullopt;
  const std::size_t begin = scanner.position();
  const auto number = scanner.take_number(0, 2359);
  const std::size_t digits = scanner.position() - begin;
  if (!number || digits == 3 || digits > 4) return std::nullopt;

  int hours = *number;
  std::optional<int> minutes = 0;
  std::optional<int> seconds = 0;
  if (digits == 4) {
    hours = *number / 100;
    minutes = *number % 100;
  } else if (scanner.take(':')) {
    minutes = scanner.take_number(0, 59);
  }
  if (scanner.take(':')) seconds = scanner.take_number(0, 59);
  if (hours > 23 || !minutes || *minutes > 59 || !seconds) return std::nullopt;
  const std::chrono::seconds offset{hours * 3600 + *minutes * 60 + *seconds};
  return west ? -offset : offset;
}

}  // namespace cronx
