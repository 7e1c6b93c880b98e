#include "store/backend.hpp"

namespace cronx::store {

std::unique_ptr<Backend> open_backend(const std::optional<std::string>& location) {
  if (!location) return open_directory({});
  if (location->empty()) throw StoreError{"--store is empty; give a directory or a redis:// URL"};
  const auto address = redis_address(*location);
  if (!address) return open_directory(*location);
#ifdef CRONX_HAS_REDIS
  return open_redis(*address);
#else
  throw StoreError{
      "this cronx was built without Redis; install hiredis and build it again, or use a directory"};
#endif
}

}  // namespace cronx::store
