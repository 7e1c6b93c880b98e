#pragma once

// The two kinds of store behind one interface, so that a test case can be run against both.

#include <chrono>
#include <memory>
#include <string>

#include "core/time/now.hpp"
#include "store/store.hpp"
#include "support/process.hpp"
#include "support/redis_server.hpp"

namespace cronx::test {

class DirectorySite {
public:
  std::string location() const { return files_ / "store"; }
  std::unique_ptr<store::Backend> backend() const { return store::open_backend(location()); }

private:
  TempDir files_;
};

class RedisSite {
public:
  std::string location() const { return server_.url(); }
  std::unique_ptr<store::Backend> backend() const { return store::open_backend(location()); }

private:
  RedisServer server_;
};

/// For TEST_CASE_TEMPLATE.
#define CRONX_STORE_SITES cronx::test::DirectorySite, cronx::test::RedisSite

/// Changes one record. Throws StoreError if it cannot.
void update_one(store::Backend& backend, const std::string& key,
                decltype(store::Backend::Change::apply) change);
store::Backend::Content read_one(store::Backend& backend, const std::string& key);

/// Puts `text` where the record of `name` belongs.
template <class Site>
void plant_record(const Site& site, const std::string& name, const std::string& text) {
  update_one(*site.backend(), store::key_for(name), [&](const auto&, auto) { return text; });
}

using cronx::current_time;
/// A run with a random id.
store::Run new_run(std::optional<std::chrono::sys_seconds> scheduled, std::chrono::sys_seconds now);

/// A Store that sends each request by itself, and throws StoreError if it fails. The runner's clock
/// is the latest time that a call has named.
class StoreClient : public store::Store {
public:
  explicit StoreClient(const std::string& location) : StoreClient(store::open_backend(location)) {}
  explicit StoreClient(
      std::unique_ptr<store::Backend> backend,
      store::ProcessProbe is_alive = [](std::string_view) { return false; })
      : Store(std::move(backend), std::move(is_alive)) {}

  store::Reply send(const std::string& name, store::Request request);

  /// Returns the latest time that passed with no runner up.
  std::optional<std::chrono::sys_seconds> register_job(const std::string& name,
                                                       const store::JobDefinition& job,
                                                       std::chrono::sys_seconds time);
  store::Claim claim(const std::string& name, const store::Run& run,
                     store::ClaimOptions options = {});
  void renew(const std::string& name, const store::Run& run) {
    send(name, store::request::Renew{run});
  }
  void finish(const std::string& name, const store::Run& run, store::RunResult result) {
    send(name, store::request::Finish{run, result});
  }
  void release(const std::string& name, const store::Run& run) {
    send(name, store::request::Release{run});
  }
  void pass_over(const std::string& name, std::chrono::sys_seconds time, store::Passed reason) {
    send(name, store::request::PassOver{time, reason});
  }

  std::chrono::sys_seconds now{};
};

}  // namespace cronx::test
