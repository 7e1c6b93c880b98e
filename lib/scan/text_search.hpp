#pragma once

#include <cstddef>
#include <string_view>

namespace cronx::scan {

/// As std::string_view::find, for a `word` that is not empty. A scan spends most of its own time
/// here, and this is several times as quick as the C library's searches on source text.
[[nodiscard]] std::size_t find_word(std::string_view text, std::string_view word,
                                    std::size_t from = 0);

[[nodiscard]] inline bool has_word(std::string_view text, std::string_view word) {
  return find_word(text, word) != std::string_view::npos;
}

}  // namespace cronx::scan
