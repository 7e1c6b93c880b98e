#pragma once

#include <algorithm>
#include <optional>

namespace cronx {

/// The earlier of two times, where nothing means never.
template <typename Time>
std::optional<Time> earliest(std::optional<Time> first, std::optional<Time> second) {
  if (first && second) return std::min(*first, *second);
  return first ? first : second;
}

}  // namespace cronx
