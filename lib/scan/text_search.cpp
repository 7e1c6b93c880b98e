#include "scan/text_search.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace cronx::scan {
namespace {

/// The compiler turns operations on this into the vector instructions of any processor.
using Bytes [[gnu::vector_size(16)]] = char;

Bytes bytes_at(const char* place) {
  Bytes bytes;
  std::memcpy(&bytes, place, sizeof bytes);
  return bytes;
}

}  // namespace

std::size_t find_word(std::string_view text, std::string_view word, std::size_t from) {
  // A block is passed over unless some place in it has the word's first, middle and last bytes.
  constexpr std::size_t block_size = 4 * sizeof(Bytes);
  const std::size_t middle = word.size() / 2;
  const std::size_t last = word.size() - 1;
  const Bytes firsts = Bytes{} + word.front();
  const Bytes middles = Bytes{} + word[middle];
  const Bytes lasts = Bytes{} + word.back();
  const auto likely_places = [&](const char* place) {
    return (bytes_at(place) == firsts) & (bytes_at(place + middle) == middles) &
           (bytes_at(place + last) == lasts);
  };
  for (; from + block_size + last <= text.size(); from += block_size) {
    const char* const block = text.data() + from;
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(
        likely_places(block) | likely_places(block + sizeof(Bytes)) |
        likely_places(block + 2 * sizeof(Bytes)) | likely_places(block + 3 * sizeof(Bytes)));
    if ((halves[0] | halves[1]) == 0) continue;
    const std::size_t found = text.substr(from, block_size + last).find(word);
    if (found != std::string_view::npos) return from + found;
  }
  return text.find(word, from);
}

}  // namespace cronx::scan
