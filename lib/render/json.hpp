#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cronx {

using JsonValue = std::variant<std::nullptr_t, bool, std::int64_t, double, std::string>;

struct JsonMember {
  std::string_view key;
  JsonValue value;
};

/// One object on one line, with its members in order. Bytes that are not UTF-8 become U+FFFD.
std::string json_object(const std::vector<JsonMember>& members);

}  // namespace cronx
