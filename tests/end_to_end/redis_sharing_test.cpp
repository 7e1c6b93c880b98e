// One Redis among several teams and hosts, and behind a name that is slow to resolve.

#include <doctest/doctest.h>

#include <fmt/format.h>
#include <sys/stat.h>

#include <csignal>

#include "support/mounts.hpp"
#include "support/running.hpp"
#include "support/shared_store.hpp"

namespace cronx::test {
namespace {

TEST_CASE("two teams share a server, each under an ACL for its own prefix") {
  const RedisServer server;
  for (const std::string team : {"a", "b"}) {
    REQUIRE(server.ask({"ACL", "SETUSER", team, "on", ">secret", fmt::format("~team-{}:*", team),
                        "+eval", "+time", "+hget", "+hset", "+hdel", "+hkeys", "+select"}) == "OK");
  }
  const auto url = [&](std::string_view user, std::string_view prefix) {
    return fmt::format("{}?db=1&prefix=team-{}:", server.url(fmt::format("{}:secret@", user)),
                       prefix);
  };
  const TempDir folder;
  const auto backup = [&](std::string_view team, const char* program) -> std::vector<std::string> {
    return {every_second, "--name",        "backup", "--max-runs", "2",
            "--store",    url(team, team), "--",     program};
  };
  Running first{folder, backup("a", "true")};
  Running second{folder, backup("b", "false")};
  CHECK(events_in(first.wait().err, "skip").empty());
  CHECK(events_in(second.wait().err, "skip").empty());
  CHECK(cronx({"status", "--store", url("a", "a")}).out.starts_with("job\tbackup\tok"));
  CHECK(cronx({"status", "--store", url("b", "b")}).out.starts_with("job\tbackup\tfailed"));
  CHECK(server.ask({"-n", "1", "EXISTS", "team-a:jobs", "team-b:jobs"}) == "2");
  CHECK(server.ask({"-n", "1", "DBSIZE"}) == "2");

  const Result other = cronx({"status", "--store", url("a", "b")});
  CHECK(other.status == 2);
  CHECK(contains(other.err, "prefix=team-b:: the server says: NOPERM"));
}

Launch on_host(const std::string& name) {
  return {.wrapper = {"unshare", "--map-root-user", "--uts", "sh", "-c",
                      R"(hostname "$0" && exec "$@")", name}};
}

TEST_CASE("a skip names the host that has the time, or whose run is going" *
          doctest::skip(mounts_are_refused())) {
  for (const std::string& kind : SharedStore::kinds()) {
    CAPTURE(kind);
    const SharedStore store{kind};
    Running first{store.folder, store.job({every_second, "--overlap", "allow"}, hold),
                  on_host("web-1")};
    await_file(store.folder, "held");
    // Whether this one comes first or second to a time, it cannot run while the other's jobs last.
    Running second{store.folder, store.job({every_second}), on_host("web-2")};
    second.await("skip");
    first.freeze();
    LogEvent skip;
    wait_until([&] { return (skip = second.events("skip").back()).at("reason") == "overlap"; });
    CHECK(skip.at("host") == "web-1");
    first.signal(SIGCONT);

    Running late{store.folder, store.job({every_second, "--jitter", "800ms", "--overlap", "allow"}),
                 on_host("web-3")};
    skip = late.await("skip");
    CHECK(skip.at("reason") == "taken");
    CHECK(skip.at("host") == "web-1");
    CHECK(skip.at("message").ends_with("another runner has it, on web-1"));
  }
}

TEST_CASE("jobs and signals go on while a name is being looked up" *
          doctest::skip(mounts_are_refused())) {
  const TempDir folder;
  const RedisServer server;
  // The resolver opens this pipe as /etc/hosts, and waits for a writer that never comes.
  REQUIRE(mkfifo((folder / "hosts").c_str(), 0600) == 0);
  folder.write("crontab", "* * * * * * true\n");
  Running runner{folder,
                 {"-f", "crontab", "--no-lock", "--grace", "100ms", "--store",
                  fmt::format("redis://localhost:{}", server.port())},
                 {.wrapper = with_mount(folder / "hosts", "/etc/hosts")}};
  runner.await("end");
  folder.write("crontab", "* * * * * * true\n# cronx: lock\n@yearly true\n");
  runner.signal(SIGHUP);
  runner.await("reload");

  runner.await_more("end");
  CHECK(runner.events("error").empty());
  CHECK(server.ask({"DBSIZE"}) == "0");
  runner.signal(SIGTERM);
  CHECK(contains(runner.wait().err, "the store has not answered"));
}

}  // namespace
}  // namespace cronx::test
