#include "support/stores.hpp"

#include <random>

namespace cronx::test {

void update_one(store::Backend& backend, const std::string& key,
                decltype(store::Backend::Change::apply) change) {
  const store::Backend::Change one{key, std::move(change)};
  const store::Backend::Result result = backend.update({&one, 1}).front();
  if (!result) throw store::StoreError{result.error()};
}

store::Backend::Content read_one(store::Backend& backend, const std::string& key) {
  return backend.read({&key, 1}).contents.front();
}

store::Run new_run(std::optional<std::chrono::sys_seconds> scheduled,
                   std::chrono::sys_seconds now) {
  std::random_device random;
  return {std::uniform_int_distribution<std::uint64_t>{}(random), scheduled, now, "host"};
}

store::Reply StoreClient::send(const std::string& name, store::Request request) {
  const store::Update update{name, {std::move(request)}};
  const store::Replies replies = apply({&update, 1}, now).front();
  if (!replies) throw store::StoreError{replies.error()};
  return replies->front();
}

std::optional<std::chrono::sys_seconds> StoreClient::register_job(const std::string& name,
                                                                  const store::JobDefinition& job,
                                                                  std::chrono::sys_seconds time) {
  now = time;
  return send(name, store::request::Register{job, time}).unclaimed.transform([](const auto& found) {
    return found.latest;
  });
}

store::Claim StoreClient::claim(const std::string& name, const store::Run& run,
                                store::ClaimOptions options) {
  now = run.started;
  return send(name, store::request::ClaimRun{run, options}).claim.value();
}

}  // namespace cronx::test
