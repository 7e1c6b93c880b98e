#include <doctest/doctest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "store/store.hpp"
#include "support/stores.hpp"

using namespace std::chrono_literals;
using cronx::store::Run;
using Store = cronx::test::StoreClient;
using cronx::test::contains;
using cronx::test::lines_of;
using cronx::test::Result;
using cronx::test::TempDir;

namespace {

constexpr std::chrono::sys_seconds long_ago{1'700'000'000s};
constexpr const char* far_off = "0 0 6 1 1 * 2199";

Result status(const std::string& store, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(), {"status", "--store", store});
  return cronx::test::cronx(arguments);
}

void add_job(Store& store, const std::string& name, const std::vector<int>& statuses) {
  store.register_job(name, {.expression = far_off, .zone = "Asia/Kolkata"}, long_ago);
  auto time = long_ago;
  for (const int exit_status : statuses) {
    time += 1min;
    Run run = cronx::test::new_run(time, time + 1s);
    run.host = "web-1";
    store.claim(name, run);
    store.finish(name, run, {exit_status, 1500ms});
  }
}

}  // namespace

TEST_CASE_TEMPLATE("status lists a job and its runs", Site, CRONX_STORE_SITES) {
  const Site site;
  Store store{site.location()};
  add_job(store, "backup", {3, 0});

  const Result plain = status(site.location());
  CHECK(plain.status == 0);
  CHECK(plain.err == "");
  CHECK(plain.out ==
        "job\tbackup\tok\t2199-01-01T06:00:00+05:30\t0 0 6 1 1 * 2199\t-\n"
        "run\tbackup\tok\t2023-11-15T03:45:20+05:30\t2023-11-15T03:45:21+05:30\tweb-1\t0\t1s500ms\n"
        "run\tbackup\tfailed\t2023-11-15T03:44:20+05:30\t2023-11-15T03:44:21+05:30\tweb-"
        "1\t3\t1s500ms\n");

  const auto lines = lines_of(status(site.location(), {"backup", "--json", "--tz", "UTC"}).out);
  REQUIRE(lines.size() == 3);
  const auto job = nlohmann::json::parse(lines[0]);
  CHECK(job["healthy"] == true);
  CHECK(job["zone"] == "Asia/Kolkata");
  CHECK(job["next"] == "2199-01-01T00:30:00+00:00");
  CHECK(lines[2] ==
        R"({"type":"run","job":"backup","state":"failed","scheduled":"2023-11-14T22:14:20+00:00",)"
        R"("started":"2023-11-14T22:14:21+00:00","host":"web-1","status":3,"duration":1.5})");
}

TEST_CASE_TEMPLATE("status is a health check", Site, CRONX_STORE_SITES) {
  const Site site;
  Store store{site.location()};
  add_job(store, "well", {0});
  std::string expected;

  SUBCASE("the last run failed, though another is going") {
    add_job(store, "sick", {0, 124});
    store.claim("sick", cronx::test::new_run(std::nullopt, long_ago));
    expected = "the last run timed out";
  }
  SUBCASE("a runner died in the last run") {
    cronx::test::plant_record(
        site, "sick",
        cronx::store::encode_record({.name = "sick", .job = {far_off}, .runs = {{}}}));
    expected = "the last run was lost";
  }
  SUBCASE("a time is unclaimed") {
    store.register_job("sick", {"0 0 6 1 1 * 2024"}, long_ago);
    expected = "no runner claimed 2024-01-01T06:00:00+00:00";
  }
  SUBCASE("the record is damaged") {
    cronx::test::plant_record(site, "sick", "");
    expected = "its record is damaged";
  }
  SUBCASE("the zone is unknown here") {
    cronx::test::plant_record(
        site, "sick",
        cronx::store::encode_record(
            {.name = "sick", .job = {.expression = far_off, .zone = "Mars"}}));
    expected = "its times cannot be worked out here";
  }

  const Result sick = status(site.location(), {"sick"});
  CHECK(sick.status == 1);
  CHECK(contains(sick.out, expected));
  CHECK(status(site.location()).status == 1);
  CHECK(status(site.location(), {"well"}).status == 0);
  CHECK(status(site.location(), {"sick", "--forget"}).status == 0);
  CHECK(status(site.location()).status == 0);
}

TEST_CASE("the overview is short, and a name shows the whole history") {
  const TempDir folder;
  Store store{folder / "store"};
  add_job(store, "backup", std::vector<int>(25, 0));
  CHECK(lines_of(status(folder / "store").out).size() == 6);
  CHECK(lines_of(status(folder / "store", {"backup"}).out).size() == 21);
}

TEST_CASE("an unknown name is unhealthy, and gets a hint") {
  const TempDir folder;
  Store store{folder / "store"};
  add_job(store, "backup", {});
  const Result result = status(folder / "store", {"backups"});
  CHECK(result.status == 1);
  CHECK(result.out == "");
  CHECK(contains(result.err, "did you mean \"backup\"?"));

  const std::string misplaced =
      status(folder / "store", {"unix://:hunter2@" + folder / "socket"}).err;
  CHECK(contains(misplaced, "goes after --store"));
  CHECK_FALSE(contains(misplaced, "hunter2"));
}

TEST_CASE("a name cannot break a line or reach the terminal") {
  const TempDir folder;
  Store store{folder / "store"};
  add_job(store, "a\tb\n\x1b[2J\xff", {});
  const std::string plain = status(folder / "store").out;
  CHECK(std::ranges::count(plain, '\t') == 5);
  CHECK(lines_of(plain).size() == 1);
  CHECK_FALSE(contains(plain, "\x1b"));
  CHECK(nlohmann::json::parse(status(folder / "store", {"--json"}).out)["job"] ==
        "a\tb\n\x1b[2J\uFFFD");
}

TEST_CASE("which store status reads, creating none") {
  const TempDir home;
  const auto store_named = [&](std::vector<std::string> environment,
                               const std::vector<std::string>& words) {
    environment.insert(environment.begin(),
                       {"HOME=" + home / "me", "XDG_STATE_HOME", "CRONX_STORE"});
    const Result result =
        cronx::test::cronx(words, {.environment = environment, .directory = home.path()});
    // The default store may be one that nothing has needed yet, but one that is named must exist.
    CHECK(result.status == (contains(result.err, "no such directory") ? 2 : 0));
    return result.err;
  };
  CHECK(contains(store_named({}, {"status"}), home / "me/.local/state/cronx;"));
  CHECK(contains(store_named({"XDG_STATE_HOME=relative", "CRONX_STORE="}, {"status"}),
                 ".local/state/cronx;"));
  CHECK(contains(store_named({"XDG_STATE_HOME=" + home / "xdg"}, {"status"}), home / "xdg/cronx;"));
  CHECK(contains(store_named({"CRONX_STORE=inherited"}, {"status"}), "no store at inherited:"));
  CHECK(contains(store_named({"CRONX_STORE=inherited"}, {"status", "--store", "given"}),
                 "no store at given:"));
  CHECK(std::filesystem::is_empty(home.path()));
}

TEST_CASE("bad usage and unusable stores exit 2, and show no password") {
  const TempDir folder;
  CHECK(status(folder / "store", {"a", "b"}).status == 2);
  CHECK(status(folder / "store", {"--forget"}).status == 2);
  CHECK(cronx::test::cronx({"status"}, {.environment = {"HOME", "XDG_STATE_HOME", "CRONX_STORE"}})
            .status == 2);
  for (const std::string& store :
       {"unix://:hunter2@" + folder / "socket", std::string{"redis:/:hunter2@"}}) {
    const Result result = status(store);
    CHECK(result.status == 2);
    CHECK_FALSE(contains(result.out + result.err, "hunter2"));
  }
}
