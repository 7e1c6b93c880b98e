#include "store/backend.hpp"

namespace cronx::store {

std::unique_ptr<Backend> open_backend(const std::optional<std::string>& location) {
  if (!location) return open_directory({});
  if (location->empty()) throw StoreError{"--store is empty; give a directory or a redis:// URL"};
  const auto address = redis_address(*location);
  if (!address) return open_directory(*location);
  return open_redis(*address);
}

}  // namespace cronx::store
