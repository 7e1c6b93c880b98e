// More jobs at once than the machine allows, and TERM in the middle of them.

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "support/running.hpp"

using namespace cronx::test;
namespace fs = std::filesystem;

namespace {

/// Shell text that returns when the file `go` exists, or the test's folder has gone.
constexpr std::string_view wait_for_go = "until [ -e go ] || [ ! -e crontab ]; do sleep 0.2; done";

/// The limit on processes does not bind root, and counts all that a user runs. So the runner needs
/// a user of its own, or else a user namespace, which has a count of its own.
std::vector<std::string> as_lone_user() {
  if (geteuid() != 0) return {"unshare", "--map-current-user"};
  const std::string id = std::to_string(40'000 + getpid() % 20'000);
  return {"setpriv", "--reuid", id, "--regid", id, "--clear-groups", "--pdeathsig", "keep"};
}

bool lone_user_is_refused() noexcept {
  return Process{{"true"}, {.wrapper = as_lone_user()}}.wait().status != 0;
}

/// Runs a locked crontab to its end.
Result run_with_process_limit(int limit, std::string_view crontab) {
  const TempDir folder;
  // The other user may be unable to reach the build.
  fs::copy_file(cronx_path(), folder / "cronx");
  for (const std::string& path :
       {folder / "", folder / "cronx", folder.write("crontab", crontab)}) {
    fs::permissions(path, fs::perms::all);
  }
  Launch launch{.directory = folder.path(), .wrapper = as_lone_user()};
  launch.wrapper.insert(launch.wrapper.end(), {"prlimit", fmt::format("--nproc={}", limit)});
  return Process{{"./cronx", "run", "--json", "-f", "crontab", "--store", "store"}, launch}.wait();
}

void check_that_all_succeeded(const Result& result, std::ptrdiff_t jobs) {
  CHECK(result.status == 0);
  const std::vector<LogEvent> ends = events_in(result.err, "end");
  CHECK(jobs_in(ends) == jobs_in(events_in(result.err, "schedule")));
  CHECK(std::ranges::count_if(ends, [](const LogEvent& end) { return end.at("status") == "0"; }) ==
        jobs);
  CHECK(events_in(result.err, "error").empty());
}

}  // namespace

TEST_CASE("jobs wait for a slot under a limit on processes" *
          doctest::skip(lone_user_is_refused())) {
  SUBCASE("many more jobs than processes") {
    check_that_all_succeeded(run_with_process_limit(24, crontab_of(40, "@reboot exec sleep 0.1")),
                             40);
  }
  SUBCASE("room for the children of only one job") {
    check_that_all_succeeded(run_with_process_limit(6, crontab_of(6, "@reboot sleep 0.1 | cat")),
                             6);
  }
}

TEST_CASE("jobs wait for a slot under a hard limit on descriptors") {
  const TempDir folder;
  folder.write("crontab", crontab_of(60, fmt::format("@reboot {}", wait_for_go)));
  Running runner{folder, {"-f", "crontab", "--lock"}, {.wrapper = {"prlimit", "--nofile=64"}}};
  wait_until([&] { return !runner.events("note").empty() || !runner.events("error").empty(); });
  folder.write("go", "");
  check_that_all_succeeded(runner.wait(), 60);
  CHECK(contains(runner.err(), "waiting for a free slot"));
}

TEST_CASE("a job that gets no slot before its next time is logged as skipped, and runs later") {
  const TempDir folder;
  folder.write("crontab", crontab_of(30, fmt::format("* * * * * * {}", wait_for_go)));
  Running runner{
      folder, {"-f", "crontab", "--max-runs", "1"}, {.wrapper = {"prlimit", "--nofile=64"}}};
  wait_until([&] { return !runner.events("skip").empty() || !runner.events("error").empty(); });
  folder.write("go", "");
  check_that_all_succeeded(runner.wait(), 30);
  CHECK(events_in(runner.err(), "skip").at(0).at("reason") == "resources");
}

TEST_CASE("after TERM in a burst, every job that was due has run or is logged as skipped") {
  constexpr int others = 200;
  const TempDir folder;
  std::vector<std::string> arguments{"-f", "crontab", "--max-runs", "1"};
  SUBCASE("unlocked") {}
  SUBCASE("locked") { arguments.emplace_back("--lock"); }
  folder.write("crontab",
               "* * * * * * kill -TERM $PPID\n" + crontab_of(others, "* * * * * * true"));
  const Result result = Running{folder, arguments}.wait();
  CHECK(result.status == 0);
  CHECK(events_in(result.err, "shutdown").size() == 1);
  // On a slow machine a job's second time can come too, so each name counts once.
  std::set<std::string> accounted_for;
  accounted_for.merge(jobs_in(events_in(result.err, "end")));
  accounted_for.merge(jobs_in(events_in(result.err, "skip")));
  CHECK(accounted_for.size() == others + 1);
}
