#pragma once

// The words of a NameTable, worked out at compile time, for help and for lists of choices.

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "core/text/name_table.hpp"

namespace cronx {

/// In the order of the table's rows.
template <const auto& Table>
inline constexpr auto names_in = [] {
  std::array<std::string_view, Table.rows.size()> names;
  std::ranges::transform(Table.rows, names.begin(), [](const auto& row) { return row.name; });
  return names;
}();

template <typename Enum, std::size_t Size>
constexpr std::string joined_names(const NameTable<Enum, Size>& table) {
  std::string text;
  for (const Named<Enum>& row : table.rows) {
    if (!text.empty()) text += '|';
    text += row.name;
  }
  return text;
}

/// Such as `once|skip`.
template <const auto& Table>
constexpr std::string_view alternatives_in() {
  // A std::string cannot outlive constant evaluation, so its characters are kept in an array.
  static constexpr auto characters = [] {
    std::array<char, joined_names(Table).size()> result{};
    std::ranges::copy(joined_names(Table), result.begin());
    return result;
  }();
  return {characters.data(), characters.size()};
}

}  // namespace cronx
