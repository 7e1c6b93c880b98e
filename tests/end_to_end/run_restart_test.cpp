// The times that pass while a locked job's only runner is down, with no --catch-up.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <ctime>

#include "support/running.hpp"
#include "support/shared_store.hpp"
#include "support/stores.hpp"

using namespace cronx::test;
using namespace std::chrono_literals;

namespace {

/// Whether a runner runs a known job's one time, which came `age` ago and was never claimed.
bool runs_time_from(std::chrono::seconds age, std::vector<std::string> arguments = {}) {
  const std::chrono::sys_seconds time = current_time() - age;
  const std::time_t unix_time = time.time_since_epoch().count();
  std::tm parts{};
  gmtime_r(&unix_time, &parts);
  const std::string expression =
      fmt::format("{} {} {} {} {} * {}", parts.tm_sec, parts.tm_min, parts.tm_hour, parts.tm_mday,
                  parts.tm_mon + 1, parts.tm_year + 1900);

  const SharedStore store{"directory"};
  store.plant("job",
              cronx::store::encode_record(
                  {.name = "job", .job = {expression}, .since = time - 1h, .written = time}));
  arguments.push_back(expression);
  Running{store.folder, store.job(arguments)}.wait();
  return store.runs() == std::vector{unix_time};
}

}  // namespace

TEST_CASE("a time that passes during a restart is run") {
  for (const std::string& kind : SharedStore::kinds()) {
    CAPTURE(kind);
    const SharedStore store{kind};
    Running first{store.folder, store.job({every_second})};
    first.await("schedule");
    first.finish();
    let_a_time_pass();
    const Result second =
        Running{store.folder, store.job({every_second, "--max-runs", "1"})}.wait();
    CHECK(events_in(second.err, "start").at(0).at("cause") == "catch-up");
  }
}

TEST_CASE("an unclaimed time is run only if it is at most a minute old, plus the jitter") {
  CHECK(runs_time_from(1s));
  CHECK_FALSE(runs_time_from(62s));
  CHECK(runs_time_from(5min, {"--jitter", "10m"}));
  CHECK_FALSE(runs_time_from(12min, {"--jitter", "10m"}));
}
