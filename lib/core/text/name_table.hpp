#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace cronx {

template <typename Enum>
struct Named {
  Enum value;
  std::string_view name;
};

/// The words for an enumeration's values. Each row pairs the two, so neither the order of the rows
/// nor that of the enumeration has any meaning.
///
///     constexpr auto missed_names =
///         name_table<Missed>({{Missed::once, "once"}, {Missed::skip, "skip"}});
///     missed_names.name_of(Missed::skip);  // "skip"
///     missed_names.value_of("once");       // Missed::once
template <typename Enum, std::size_t Size>
struct NameTable {
  std::array<Named<Enum>, Size> rows;

  /// Empty for a value that has no row.
  [[nodiscard]] constexpr std::string_view name_of(Enum value) const {
    for (const Named<Enum>& row : rows) {
      if (row.value == value) return row.name;
    }
    return {};
  }

  [[nodiscard]] constexpr std::optional<Enum> value_of(std::string_view name) const {
    for (const Named<Enum>& row : rows) {
      if (row.name == name) return row.value;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<std::string_view> names() const {
    std::vector<std::string_view> all;
    all.reserve(Size);
    for (const Named<Enum>& row : rows) all.push_back(row.name);
    return all;
  }
};

template <typename Enum, std::size_t Size>
constexpr NameTable<Enum, Size> name_table(const Named<Enum> (&rows)[Size]) {
  return {std::to_array(rows)};
}

}  // namespace cronx
