// One runner's side of a store: names, catching up, records, and a store that fails.

#include <doctest/doctest.h>

#include <csignal>
#include <ctime>
#include <filesystem>
#include <set>

#include "support/running.hpp"
#include "support/shared_store.hpp"

using namespace cronx::test;

namespace {

std::string name_of(const TempDir& folder, const std::vector<std::string>& arguments,
                    const Launch& launch = {}) {
  return Running{folder, arguments, launch}.await("schedule").at("job");
}

}  // namespace

TEST_CASE("a default name follows the times, the command and, in the default store, the folder") {
  const TempDir here;
  const TempDir there;
  const std::string store = here / "store";
  const std::string name = name_of(here, {"0 6 * * *", "--store", store, "--", "echo", "a", "b"});
  // Replicas of different releases must agree on it.
  CHECK(name == "echo-723b10a75c22");
  CHECK(name_of(there, {"00 06 * * *", "--tz", "Etc/UTC", "--store", store, "--", "echo", "a",
                        "b"}) == name);

  const std::set<std::string> names{
      name,
      name_of(here, {"0 7 * * *", "--store", store, "--", "echo", "a", "b"}),
      name_of(here,
              {"0 6 * * *", "--tz", "Europe/London", "--store", store, "--", "echo", "a", "b"}),
      name_of(here, {"0 6 * * *", "--store", store, "--", "echo", "a b"}),
      name_of(here,
              {"0 0 6 31W * ?", "--dialect", "spring", "--store", store, "--", "echo", "a", "b"}),
      name_of(here, {"0 6 * * *", "--lock", "--", "echo", "a", "b"}),
      name_of(there, {"0 6 * * *", "--lock", "--", "echo", "a", "b"})};
  CHECK(names.size() == 7);
}

TEST_CASE("twin lines of a crontab are two jobs, and only locked jobs are recorded") {
  const TempDir folder;
  folder.write(
      "crontab",
      "# cronx: lock\n* * * * * * echo x\n# cronx: lock\n* * * * * * echo x\n* * * * * * true\n");
  const Launch launch{.environment = {"CRONX_STORE=" + folder / "store"}};
  CHECK(Running{folder, {"@reboot", "--no-lock", "--", "true"}, launch}.wait().status == 0);
  CHECK_FALSE(std::filesystem::exists(folder / "store"));

  const Result result =
      Running{folder, {"-f", "crontab", "--no-lock", "--max-runs", "1", "--raw"}, launch}.wait();
  CHECK(result.out == "x\nx\n");
  CHECK(events_in(result.err, "skip").empty());
  CHECK(lines_of(cronx::test::cronx({"status"}, launch).out).size() == 4);
}

TEST_CASE("CRONX_STORE locks jobs, unless --no-lock or lock=false frees them") {
  const TempDir folder;
  const Launch launch{.environment = {"CRONX_STORE=" + folder / "store"}};
  Running holder{folder, {"@reboot", "--name", "job", "--", "sh", "-c", hold}, launch};
  await_file(folder, "held");
  const auto output_of = [&](const std::string& options, std::vector<std::string> arguments) {
    folder.write("crontab", "# cronx: name=job " + options + "\n@reboot echo ran\n");
    arguments.insert(arguments.end(), {"-f", "crontab", "--raw"});
    return Running{folder, arguments, launch}.wait().out;
  };
  CHECK(output_of("", {}) == "");
  CHECK(output_of("", {"--no-lock"}) == "ran\n");
  CHECK(output_of("lock=false", {}) == "ran\n");
}

TEST_CASE("a reload can lock a job") {
  const TempDir folder;
  folder.write("crontab", "@yearly true\n");
  Running runner{folder, {"-f", "crontab"}};
  runner.await("schedule");
  folder.write("crontab", "# cronx: name=late lock max-runs=1\n* * * * * * exit 3\n");
  runner.signal(SIGHUP);
  CHECK(runner.wait().status == 3);
  const Result status = cronx::test::cronx({"status", "late", "--store", folder / "state/cronx"});
  CHECK(status.status == 1);
  CHECK(contains(status.out, "run\tlate\tfailed"));
}

TEST_CASE(
    "--catch-up runs the latest time that passed with no runner up, and a new job has missed "
    "nothing") {
  for (const std::string& kind : SharedStore::kinds()) {
    CAPTURE(kind);
    const SharedStore store{kind};
    const auto arguments = store.job({every_second, "--catch-up", "--max-runs", "1"});
    const auto first_cause = [&] {
      return events_in(Running{store.folder, arguments}.wait().err, "start").at(0).at("cause");
    };
    CHECK(first_cause() == "schedule");
    let_a_time_pass();
    let_a_time_pass();
    CHECK(first_cause() == "catch-up");
    const std::vector<long> runs = store.runs();
    REQUIRE(runs.size() == 2);
    CHECK(runs[1] >= runs[0] + 2);
  }
}

TEST_CASE("--catch-up does not make up a time that passed in a pause") {
  const SharedStore store{"directory"};
  const std::string until = "@" + std::to_string(std::time(nullptr) + 3);
  Running{store.folder, store.job({every_second, "--paused", "--until", until})}.wait();
  CHECK(Running{store.folder, store.job({every_second, "--catch-up", "--until", until})}
            .wait()
            .status == 1);
  CHECK(store.runs().empty());
}

TEST_CASE("a store that cannot be used at start is an error") {
  const TempDir folder;
  const Result result =
      Running{folder, {"@reboot", "--store", folder.write("file", ""), "--", "echo", "ran"}}.wait();
  CHECK(result.status == 2);
  CHECK(result.out.empty());
  CHECK(contains(result.err, "store"));
}

TEST_CASE("a damaged record is reported, and never run past") {
  for (const std::string& kind : SharedStore::kinds()) {
    CAPTURE(kind);
    const SharedStore store{kind};
    Running runner{store.folder, store.job({every_second, "--paused"})};
    runner.await("schedule");
    store.plant("job", "rubbish");
    runner.signal(SIGUSR1);
    CHECK(contains(runner.await("error").at("message"), "damaged"));
    CHECK(runner.await("skip").at("reason") == "store");
    CHECK(runner.finish().status == 0);
    CHECK(Running{store.folder, store.job({"@reboot"})}.wait().status == 2);
    CHECK(store.runs().empty());
  }
}
