#include <cronx/finding.hpp>

#include "core/text/text.hpp"

namespace cronx {

std::size_t Finding::column() const {
  return columns_left_out + character_count(std::string_view{text}.substr(0, span.offset)) + 1;
}

}  // namespace cronx
