#include "render/json.hpp"

#include <nlohmann/json.hpp>

namespace cronx {

std::string json_object(const std::vector<JsonMember>& members) {
  auto object = nlohmann::ordered_json::object();
  object.get_ref<nlohmann::ordered_json::object_t&>().reserve(members.size());
  for (const JsonMember& member : members) {
    std::visit([&](const auto& value) { object[std::string{member.key}] = value; }, member.value);
  }
  return object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace cronx
