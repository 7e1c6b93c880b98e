#pragma once

// The two kinds of store behind one face, so that a test case can be run against both.

#include <chrono>
#include <memory>
#include <string>

#include "store/backend.hpp"
#include "store/record.hpp"
#include "support/process.hpp"
#include "support/redis_server.hpp"

namespace cronx::test {

class DirectorySite {
public:
  std::string location() const { return files_ / "store"; }
  std::unique_ptr<cli::Backend> backend() const { return cli::open_directory(location()); }

private:
  TempDir files_;
};

#ifdef CRONX_HAS_REDIS
class RedisSite {
public:
  std::string location() const { return server_.url(); }
  std::unique_ptr<cli::Backend> backend() const {
    return cli::open_redis(cli::redis_address(location()).value());
  }

private:
  RedisServer server_;
};

/// For TEST_CASE_TEMPLATE.
#define CRONX_STORE_SITES cronx::test::DirectorySite, cronx::test::RedisSite
#else
#define CRONX_STORE_SITES cronx::test::DirectorySite
#endif

/// Puts `text` where the record of `name` belongs.
template <class Site>
void plant_record(const Site& site, const std::string& name, const std::string& text) {
  site.backend()->update(cli::key_for(name), [&](const auto&, auto) { return text; });
}

}  // namespace cronx::test
