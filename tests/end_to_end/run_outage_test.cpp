// A runner whose Redis goes away.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "support/running.hpp"
#include "support/shared_store.hpp"
#include "support/stores.hpp"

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

TEST_CASE("results that waited for the store are recorded in the order in which they came") {
  const TempDir folder;
  RedisServer redis;
  folder.write("crontab",
               fmt::format("# cronx: name=job overlap=allow max-runs=2\n"
                           "* * * * * * if mkdir first; then cd first; {0}; exit 1; fi; {0}\n"
                           "# cronx: lock=false\n@yearly true\n",
                           hold));
  Running runner{folder, {"-f", "crontab", "--store", redis.url()}};
  await_file(folder, "first/held");
  await_file(folder, "held");
  redis.stop();
  std::filesystem::remove(folder / "first/held");
  CHECK(runner.await("end").at("status") == "1");
  release_hold(folder);
  CHECK(runner.await("end", 2).at("status") == "0");
  wait_until([&] { return contains(runner.err(), "cannot record its result"); });
  redis.restart();
  CHECK(runner.finish().status == 0);

  const auto lines = lines_of(cronx::test::cronx({"status", "--store", redis.url()}).out);
  REQUIRE(lines.size() == 3);
  CHECK(lines[0].starts_with("job\tjob\tok"));
  CHECK(lines[1].starts_with("run\tjob\tok"));
  CHECK(lines[2].starts_with("run\tjob\tfailed"));
}

TEST_CASE("after Redis restarts empty, a runner that lags runs nothing that was due before") {
  SharedStore store{"directory"};
  RedisServer& redis = store.redis.emplace(RedisServer::Settings{.persistent = false});
  Running lagging{store.folder, store.job({every_second, "--overlap", "allow"})};
  lagging.await("end");
  lagging.freeze();
  const long stopped_at = current_time().time_since_epoch().count();
  Running{store.folder, store.job({every_second, "--overlap", "allow", "--max-runs", "2"})}.wait();
  redis.restart();
  const long restarted_at = current_time().time_since_epoch().count();
  const auto runs_in_the_lag = [&] {
    return std::ranges::count_if(
        store.runs(), [&](long time) { return time > stopped_at && time <= restarted_at; });
  };
  const auto runs_before = runs_in_the_lag();
  REQUIRE(runs_before > 0);

  lagging.signal(SIGCONT);
  wait_until([&] { return std::ranges::max(store.runs()) > restarted_at; });
  CHECK(lagging.finish().status == 0);
  CHECK(runs_in_the_lag() == runs_before);
}

TEST_CASE("a Redis with too many clients is quoted, and the password is not blamed") {
  const TempDir folder;
  const RedisServer redis{{.arguments = {"--requirepass", "sesame", "--maxclients", "1"}}};
  const std::string url = redis.url(":sesame@");
  const Running only_client{folder, {"@yearly", "--store", url, "--", "true"}};
  only_client.await("schedule");
  const Result result = cronx::test::cronx({"status", "--store", url});
  CHECK(result.status == 2);
  CHECK(contains(result.err, "max number of clients reached"));
}

TEST_CASE("the password reaches neither the log nor a job") {
  const TempDir folder;
  RedisServer redis{{.arguments = {"--requirepass", "sesame"}}};
  const std::string url = redis.url(":sesame@");
  folder.write("crontab", "CRONX_STORE=" + url + "\n* * * * * * env\n");
  Running runner{folder,
                 {"-f", "crontab", "--lock", "--on-success", "env", "--raw"},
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
