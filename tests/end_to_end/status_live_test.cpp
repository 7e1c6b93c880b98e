// What `status` makes of the records that real runners write.

#include <doctest/doctest.h>

#include <csignal>

#include "support/running.hpp"
#include "support/shared_store.hpp"
#include "support/stores.hpp"
#include "support/terminal.hpp"

using namespace cronx::test;
using namespace std::chrono_literals;

namespace {

Result status_of(const SharedStore& store, const Launch& launch = {}) {
  return cronx::test::cronx({"status", "--store", store.location()}, launch);
}

/// Makes the runs of `job` look as if they began `age` earlier.
void age_runs(const SharedStore& store, std::chrono::minutes age) {
  update_one(*cronx::store::open_backend(store.location()), "job", [&](const auto& text, auto) {
    cronx::store::Record record = cronx::store::decode_record(text.value());
    for (cronx::store::RunEntry& entry : record.runs) entry.began -= age;
    return cronx::store::encode_record(record);
  });
}

void await_recorded_skip(const SharedStore& store) {
  wait_until([&] { return contains(store.record("job"), "\nskipped "); });
}

}  // namespace

TEST_CASE("a run by hand leaves a job the schedule of the runner that claims its times") {
  const SharedStore store{"directory"};
  const Running runner{store.folder, store.job({"0 0 6 1 1 * 2199"})};
  runner.await("schedule");
  REQUIRE(Running{store.folder, store.job({"@yearly", "--now", "--max-runs", "1"})}.wait().status ==
          0);
  const std::vector<std::string> lines = lines_of(status_of(store).out);
  REQUIRE(lines.size() == 2);
  CHECK(lines[0] == "job\tjob\tok\t2199-01-01T06:00:00+00:00\t0 0 6 1 1 * 2199\t-");
  CHECK(lines[1].starts_with("run\tjob\tok\t-\t"));
}

TEST_CASE("a long run with no timeout that makes its job skip times is stuck") {
  const SharedStore store{"directory"};
  const Running runner{store.folder, store.job({every_second}, hold)};
  await_file(store.folder, "held");
  await_recorded_skip(store);
  CHECK(status_of(store).out.starts_with("job\tjob\tok\t"));
  age_runs(store, 11min);
  const Result status = status_of(store);
  CHECK(status.status == 1);
  CHECK(status.out.starts_with("job\tjob\tstuck\t"));
}

TEST_CASE("a long run that has a timeout is not stuck") {
  const SharedStore store{"directory"};
  const Running runner{store.folder, store.job({every_second, "--timeout", "1d"}, hold)};
  await_file(store.folder, "held");
  await_recorded_skip(store);
  age_runs(store, 11min);
  const Result status = status_of(store);
  CHECK(status.status == 0);
  CHECK(contains(status.out, "run\tjob\trunning\t"));
}

TEST_CASE("a job is paused, and healthy, while a runner passes over its times") {
  const SharedStore store{"directory"};
  const Running runner{store.folder, store.job({every_second, "--paused"})};
  runner.await("schedule");
  wait_until([&] { return !contains(store.record("job"), "\npaused -"); });
  const Result paused = status_of(store);
  CHECK(paused.status == 0);
  CHECK(paused.out.starts_with("job\tjob\tpaused\t"));

  runner.signal(SIGUSR1);
  runner.await("end");
  CHECK(status_of(store).out.starts_with("job\tjob\tok\t"));
}

TEST_CASE("a run that timed out is said to have") {
  const SharedStore store{"directory"};
  Running{store.folder, store.job({"@reboot", "--timeout", "10ms"}, hold)}.wait();
  Terminal terminal;
  CHECK(status_of(store, {.environment = {"NO_COLOR=1"}, .out = terminal.descriptor()}).status ==
        1);
  const std::string screen = terminal.read_all();
  CHECK(contains(screen, "failed: the last run timed out"));
  CHECK(contains(screen, "\n  timed out  "));
}
