// A runner whose Redis goes away.

#include <doctest/doctest.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "support/running.hpp"
#include "support/shared_store.hpp"

using namespace cronx::test;

TEST_CASE(
    "while Redis is away nothing starts unclaimed, all else goes on, and runs resume by "
    "themselves") {
  SharedStore store{"redis"};
  RedisServer& redis = store.redis.value();
  store.folder.write("crontab",
                     "# cronx: name=locked\n* * * * * * date -d \"$CRONX_SCHEDULED\" +\\%s >>runs\n"
                     "# cronx: name=free lock=false\n* * * * * * true\n");
  Running runner{store.folder, {"-f", "crontab", "--store", store.location()}};
  const auto starts_of = [&](std::string_view job) {
    return std::ranges::count_if(runner.events("start"),
                                 [&](const LogEvent& start) { return start.at("job") == job; });
  };
  store.await_runs(1);

  bool frozen = false;
  SUBCASE("stopped") { redis.stop(); }
  SUBCASE("frozen") {
    redis.freeze();
    frozen = true;
  }
  CHECK(runner.await("error").at("job") == "locked");
  const auto locked_starts = starts_of("locked");
  const auto free_starts = starts_of("free");
  runner.signal(SIGHUP);
  runner.await("reload");
  wait_until([&] { return starts_of("free") >= free_starts + 2; });
  CHECK(starts_of("locked") == locked_starts);

  frozen ? redis.thaw() : redis.restart();
  wait_until([&] { return starts_of("locked") >= locked_starts + 2; });
  CHECK(runner.finish().status == 0);
  const std::vector<long> runs = store.runs();
  CHECK(std::set(runs.begin(), runs.end()).size() == runs.size());
}

TEST_CASE("a runner can be stopped while Redis is frozen") {
  SharedStore store{"redis"};
  Running runner{store.folder, store.job({every_second})};
  runner.await("end");
  store.redis.value().freeze();
  cronx::test::cronx({"run", every_second, "--max-runs", "1", "--", "true"});
  SUBCASE("TERM") { CHECK(runner.finish().status == 0); }
  SUBCASE("INT") {
    runner.signal(SIGINT);
    CHECK(runner.wait().status == 130);
  }
}

TEST_CASE("a result that could not be recorded is recorded later") {
  SharedStore store{"redis"};
  Running runner{store.folder, store.job({"@yearly", "--now"}, hold)};
  await_file(store.folder, "held");
  store.redis.value().stop();
  release_hold(store.folder);
  wait_until([&] { return contains(runner.err(), "cannot record its result"); });
  store.redis.value().restart();
  CHECK(runner.finish().status == 0);
  CHECK(contains(cronx::test::cronx({"status", "--store", store.location()}).out, "run\tjob\tok"));
}

TEST_CASE("the password reaches neither the log nor a job") {
  const TempDir folder;
  RedisServer redis{{.arguments = {"--requirepass", "sesame"}}};
  const std::string url = redis.url(":sesame@");
  folder.write("crontab", "CRONX_STORE=" + url + "\n* * * * * * env\n");
  Running runner{folder,
                 {"-f", "crontab", "--lock", "--on-success", "env"},
                 {.environment = {"CRONX_STORE=" + url}}};
  runner.await("hook");
  redis.stop();
  runner.await("error");
  const Result result = runner.finish();
  CHECK(contains(result.out, "CRONX_EXIT_CODE=0"));
  CHECK_FALSE(contains(result.out + result.err, "sesame"));

  const Result refused = Running{folder, {"@reboot", "--store", url, "--", "true"}}.wait();
  CHECK(refused.status == 2);
  CHECK_FALSE(contains(refused.err, "sesame"));
}
