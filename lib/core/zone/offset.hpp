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

  const int hours = digits == 4 ? *number / 100 : *number;
  const auto minutes = digits == 4         ? *number % 100
                       : scanner.take(':') ? scanner.take_number(0, 59)
                                           : 0;
  const auto seconds = scanner.take(':') ? scanner.take_number(0, 59) : 0;
  if (hours > 23 || !minutes || *minutes > 59 || !seconds) return std::nullopt;
  const std::chrono::seconds offset{hours * 3600 + *minutes * 60 + *seconds};
  return west ? -offset : offset;
}

}  // namespace cronx
