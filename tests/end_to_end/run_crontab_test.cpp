// `run -f`: many jobs, their output, and reloading.

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>

#include "support/running.hpp"

using namespace cronx::test;
namespace fs = std::filesystem;

namespace {

Result run_crontab(std::string_view text, std::vector<std::string> options = {}) {
  const TempDir folder;
  options.insert(options.end(), {"-f", folder.write("crontab", text)});
  return Running{folder, options}.wait();
}

/// The same with a log for people, beside which output is labelled.
Result run_labelled(std::string_view text, std::vector<std::string> options = {}) {
  const TempDir folder;
  options.insert(options.begin(), {"run", "-f", folder.write("crontab", text)});
  return cronx::test::cronx(options);
}

std::multiset<std::string> line_set(std::string_view text) {
  const auto lines = lines_of(text);
  return {lines.begin(), lines.end()};
}

void replace_file(const TempDir& folder, std::string_view name, std::string_view text) {
  fs::rename(folder.write("next-version", text), folder / name);
}

std::size_t starts_of(const Running& runner, std::string_view job) {
  return std::ranges::count_if(runner.events("start"),
                               [&](const LogEvent& start) { return start.at("job") == job; });
}

}  // namespace

TEST_CASE("each job sees the variables above it, and its own shell") {
  const Result result = run_crontab(
      "A=1\n@reboot echo one $A ${B-unset} ${BASH_VERSION+bash}\n"
      "A = \"2  x\"\nB=\nSHELL=/bin/bash\nMAILTO=\n@reboot C=3; echo two \"$A\" ${B-unset} $C "
      "${BASH_VERSION+bash}\n",
      {"--raw"});
  CHECK(line_set(result.out) == std::multiset<std::string>{"one 1 unset", "two 2  x 3 bash"});
  CHECK(events_in(result.err, "note").empty());
}

TEST_CASE("CRON_TZ applies to the jobs below it, quoted or not") {
  const Result result = run_labelled(
      "@reboot echo $CRONX_SCHEDULED\nCRON_TZ=\"Asia/Kolkata\"\n@reboot echo $CRONX_SCHEDULED\n");
  std::set<std::string> offsets;
  for (const std::string& line : lines_of(result.out))
    offsets.insert(line.substr(0, 8) + line.substr(line.size() - 6));
  CHECK(offsets == std::set<std::string>{"[echo:1]+00:00", "[echo:3]+05:30"});
}

TEST_CASE("% starts the input, and \\% is a percent sign") {
  CHECK(run_crontab("@reboot echo 5\\%; cat%one%two\n", {"--raw"}).out == "5%\none\ntwo\n");
  const std::string large(100'000, 'x');
  CHECK(run_crontab("@reboot cat%" + large + "\n", {"--raw"}).out == large + "\n");
}

TEST_CASE("a file from Windows with no final newline runs") {
  CHECK(run_crontab("\xef\xbb\xbf"
                    "A=a\r\n@reboot echo $A\r\n@reboot echo $A",
                    {"--raw"})
            .out == "a\na\n");
}

TEST_CASE("comments override the command line's defaults") {
  const Result result = run_labelled(
      "# cronx: name=own retries=1\n@reboot echo x; false\n@reboot cd / && /bin/echo y; false\n",
      {"--retries", "2", "--retry-delay", "0"});
  CHECK(line_set(result.out) ==
        std::multiset<std::string>{"[own] x", "[own] x", "[echo] y", "[echo] y", "[echo] y"});
}

TEST_CASE("options above a job that is commented out do not reach the next job") {
  const Result result = run_labelled(
      "# cronx: name=old timeout=1ms\n#0 3 * * * ./old.sh\n@reboot sleep 0.05; echo $CRONX_JOB\n");
  CHECK(result.status == 0);
  CHECK(result.out == "[echo] echo\n");
}

TEST_CASE("output stays on its own stream, whatever its bytes and lines") {
  const Result result = run_labelled(
      "# cronx: name=j on-success='echo hook'\n"
      "@reboot printf 'bad \\377\\0\\n\\n'; head -c 3000000 /dev/zero | tr '\\0' x; printf "
      "'\\nlast'; printf "
      "oops >&2\n");
  CHECK((result.out == std::string{"[j] bad \xff"} + '\0' + "\n[j] \n[j] " +
                           std::string(3'000'000, 'x') + "\n[j] last\n[j] hook\n"));
  CHECK(line_set(result.err).count("[j] oops") == 1);
}

TEST_CASE("the lines of jobs that write at once stay whole and in order") {
  const Result result =
      run_labelled("# cronx: name=a\n@reboot seq 50000\n# cronx: name=b\n@reboot seq 50000\n");
  std::map<char, int> last;
  for (const std::string& line : lines_of(result.out)) {
    REQUIRE(line == std::string{"["} + line.at(1) + "] " + std::to_string(++last[line.at(1)]));
  }
  CHECK(last == std::map<char, int>{{'a', 50'000}, {'b', 50'000}});
}

TEST_CASE("a run ends with its process, though a grandchild holds the pipe and is still heard") {
  const TempDir folder;
  folder.write("crontab",
               std::string{"@reboot ("} + hold + "; echo late) & echo early\n@yearly true\n");
  Running runner{folder, {"-f", "crontab", "--raw"}};
  runner.await("end");
  CHECK(runner.out() == "early\n");
  release_hold(folder);
  wait_until([&] { return runner.out() == "early\nlate\n"; });
  CHECK(runner.finish().status == 0);
}

TEST_CASE("more jobs than the limit on descriptors allows can run at once") {
  const TempDir folder;
  std::string text;
  for (int i = 0; i < 60; ++i) text += "@reboot exec sleep 1000\n";
  std::vector<std::string> command =
      cronx_command({"run", "--json", "-f", folder.write("crontab", text)});
  command.insert(command.begin(), {"sh", "-c", "ulimit -Sn 40; exec \"$@\"", "sh"});
  Process runner{command};
  wait_until([&] { return events_in(runner.err(), "start").size() == 60; });
  runner.signal(SIGINT);
  CHECK(events_in(runner.wait().err, "error").empty());
}

TEST_CASE("a crontab that cannot be run in full starts nothing") {
  const auto refuses = [](std::string_view text, const std::vector<std::string>& options,
                          int status, std::string_view cause) {
    const Result result = run_labelled(text, options);
    CAPTURE(result.err);
    CHECK(result.status == status);
    CHECK(result.out.empty());
    CHECK(contains(result.err, cause));
  };
  refuses("@reboot echo x\n61 * * * * true\n", {}, 2, "crontab:2:");
  refuses("@reboot echo x\n0 0 9 * * 8 true\n", {}, 2, "crontab:2:");
  refuses("# cronx: name=twin\n@reboot echo x\n# cronx: name=twin\n@reboot echo y\n", {}, 2,
          "twin");
  refuses("# cronx: timout=1s\n@reboot echo x\n", {}, 2, "timout");
  refuses("@reboot echo x\n", {"--name", "n"}, 2, "--name");
  refuses("@reboot echo x\n", {"@daily"}, 2, "not both");
  refuses("@reboot someone-else echo x\n", {"--system"}, 2,
          "crontab:1: this job is for the user \"someone-else\"");
  refuses("CRONX_STORE=/srv/store\n@reboot echo x\n", {"--lock"}, 2, "cannot choose the store");
  refuses("0 6 * * *\n", {}, 2, "no command");
  refuses("0 0 31 2 * echo x\n", {}, 1, "no job with any times left");
}

TEST_CASE("a system crontab runs for its own user") {
  const passwd* account = getpwuid(geteuid());
  if (account == nullptr) return;
  CHECK(run_crontab(std::string{"@reboot "} + account->pw_name + " echo x\n", {"--system", "--raw"})
            .out == "x\n");
}

TEST_CASE("a job that is switched off, a bad SHELL and MAILTO are told of, and stop nothing") {
  const Result result = run_crontab(
      "MAILTO=a@example.com\n0 0 31 2 * echo off\nMAILTO=b@example.com\n@reboot echo "
      "on\nSHELL=/no/shell\n@reboot echo never\n",
      {"--raw"});
  CHECK(result.out == "on\n");
  const auto notes = events_in(result.err, "note");
  REQUIRE(notes.size() == 2);
  CHECK(contains(notes[0].at("message"), "--on-failure"));
  CHECK(contains(notes[1].at("message"), "/no/shell"));
  CHECK(contains(events_in(result.err, "schedule").at(0).at("message"), "no times left"));
}

TEST_CASE("a reload leaves a running job alone, and starts new ones at once") {
  const TempDir folder;
  const std::string slow = std::string{hold} + "; echo survived\n";
  folder.write("crontab", "* * * * * * " + slow);
  Running runner{folder, {"-f", "crontab", "--raw"}};
  await_file(folder, "held");
  folder.write("crontab", "@reboot echo not again\n* * * * * * true\n@every 1s " + slow);
  runner.signal(SIGUSR2);
  const LogEvent reload = runner.await("reload");
  CHECK(reload.at("added") == "2");
  CHECK(reload.at("changed") == "1");
  runner.await_more("end");
  CHECK(starts_of(runner, "touch") == 1);
  runner.signal(SIGTERM);
  runner.await("shutdown");
  release_hold(folder);
  CHECK(runner.wait().out == "survived\n");
}

TEST_CASE("a line whose command is edited in mid-run does not overlap itself") {
  const TempDir folder;
  std::vector<std::string> arguments{"-f", "crontab", "--raw"};
  SUBCASE("unlocked") {}
  SUBCASE("locked") { arguments.emplace_back("--lock"); }
  folder.write("crontab", std::string{"* * * * * * "} + hold + "; echo old\n");
  Running runner{folder, arguments};
  await_file(folder, "held");
  folder.write("crontab", "* * * * * * echo new\n");
  runner.signal(SIGHUP);
  runner.await("reload");
  const std::size_t skips = runner.events("skip").size();
  wait_until([&] { return runner.events("skip").size() > skips || !runner.out().empty(); });
  release_hold(folder);
  runner.await("end", 2);
  CHECK(runner.finish().out.starts_with("old\nnew\n"));
}

TEST_CASE("no time is lost or repeated while a job's command is changed over and over") {
  const TempDir folder;
  folder.write("crontab", "* * * * * * true\n");
  Running runner{folder, {"-f", "crontab", "--overlap", "allow"}};
  runner.await("schedule");
  for (int version = 1; runner.events("start").size() < 4; ++version) {
    replace_file(folder, "crontab", "* * * * * * true " + std::to_string(version) + "\n");
    runner.signal(SIGHUP);
    runner.await("reload", version);
  }
  runner.finish();
  int expected = -1;
  for (const LogEvent& event : runner.events()) {
    if (event.at("event") == "missed" && expected >= 0) expected += std::stoi(event.at("count"));
    if (event.at("event") != "start") continue;
    const int second = std::stoi(event.at("scheduled").substr(17, 2));
    if (expected >= 0) CHECK(second == expected % 60);
    expected = second + 1;
  }
}

TEST_CASE("a bad or missing file leaves the old one in force, and an empty one waits") {
  const TempDir folder;
  folder.write("crontab", "* * * * * * true\n");
  Running runner{folder, {"-f", "crontab"}};
  runner.await("schedule");
  folder.write("crontab", "61 * * * * true\n");
  runner.signal(SIGHUP);
  CHECK(contains(runner.await("error").at("message"), "crontab:1:"));
  fs::remove(folder / "crontab");
  runner.signal(SIGHUP);
  runner.await("error", 2);
  runner.await_more("end");

  folder.write("crontab", "# nothing for now\n");
  runner.signal(SIGHUP);
  CHECK(runner.await("reload").at("jobs") == "0");
  folder.write("crontab", "# cronx: max-runs=1\n* * * * * * exit 6\n");
  runner.signal(SIGHUP);
  CHECK(runner.wait().status == 6);
}

TEST_CASE("--watch sees writes, renames and swapped links") {
  const TempDir folder;
  const auto version = [](std::string_view name) {
    return "# cronx: name=" + std::string{name} + "\n@yearly true\n";
  };
  const auto publish = [&](const std::string& name) {  // As Kubernetes does.
    fs::create_directory(folder / name);
    folder.write(name + "/crontab", version(name));
    fs::create_directory_symlink(name, folder / "..data_tmp");
    fs::rename(folder / "..data_tmp", folder / "..data");
  };
  publish("first");
  fs::create_symlink("..data/crontab", folder / "crontab");
  Running runner{folder, {"-f", "crontab", "--watch"}};
  std::size_t seen = 0;
  const auto next_job = [&] { return runner.await("schedule", ++seen).at("job"); };
  CHECK(next_job() == "first");

  publish("second");
  fs::remove_all(folder / "first");
  CHECK(next_job() == "second");
  folder.write("crontab", version("written"));
  CHECK(next_job() == "written");
  replace_file(folder, "crontab", version("renamed"));
  CHECK(next_job() == "renamed");
  fs::remove(folder / "crontab");
  runner.await("error");
  folder.write("crontab", version("created"));
  CHECK(next_job() == "created");

  std::ofstream slow_writer{folder / "crontab"};
  slow_writer << version("half") << std::flush;
  cronx::test::cronx({"run", every_second, "--max-runs", "2", "--", "true"});
  CHECK(runner.events("schedule").size() == seen);
  slow_writer.close();
  CHECK(next_job() == "half");
}

TEST_CASE("--watch follows the path when a folder on the way is replaced") {
  const TempDir folder;
  for (const std::string release : {"current", "next"}) {
    fs::create_directories(folder.path() / release / "config");
    folder.write(release + "/config/crontab",
                 fmt::format("# cronx: name={}\n@yearly true\n", release));
  }
  Running runner{folder, {"-f", "current/config/crontab", "--watch"}};
  runner.await("schedule");
  fs::rename(folder / "current", folder / "previous");
  fs::rename(folder / "next", folder / "current");
  CHECK(runner.await("schedule", 2).at("job") == "next");
}

TEST_CASE("USR1 does not wake a job that the crontab has paused, but an edit does") {
  const TempDir folder;
  folder.write("crontab",
               "# cronx: name=off paused\n* * * * * * true\n# cronx: name=on\n* * * * * * true\n");
  Running runner{folder, {"-f", "crontab"}};
  runner.await("schedule");
  runner.signal(SIGUSR1);
  runner.await("pause");
  runner.signal(SIGUSR1);
  runner.await("resume");
  runner.await_more("end");
  CHECK(starts_of(runner, "off") == 0);
  folder.write("crontab", "# cronx: name=off\n* * * * * * true\n");
  runner.signal(SIGHUP);
  wait_until([&] { return starts_of(runner, "off") > 0; });
}

TEST_CASE("several crontabs run together, each with its own variables") {
  const TempDir folder;
  fs::create_directory(folder / "jobs");
  folder.write("jobs/a", "WHO=a\n@reboot echo $WHO\n");
  folder.write("jobs/b", "\n@reboot echo no$WHO\n");
  for (const char* const stray : {"a~", ".hidden", "a.dpkg-old", "README"})
    folder.write(std::string{"jobs/"} + stray, "@reboot echo stray\n");
  fs::create_symlink("a", folder / "jobs/same");
  const auto run = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"run", "-q", "-f"});
    return cronx::test::cronx(words, {.environment = {"WHO"}, .directory = folder.path()});
  };
  const std::multiset<std::string> both{"[echo:jobs/a:2] a", "[echo:jobs/b:2] no"};
  CHECK(line_set(run({"jobs"}).out) == both);
  CHECK(line_set(run({"jobs/a", "jobs/b", "-f", "jobs"}).out) == both);

  for (const char* const name : {"one", "two"})
    folder.write(name, "# cronx: name=twin\n@reboot echo ran\n");
  CHECK(contains(run({"one", "two"}).err, "two:2: one:2 already names a job \"twin\""));
}

TEST_CASE("--watch follows files as they come into a folder and leave it") {
  const TempDir folder;
  fs::create_directory(folder / "jobs");
  folder.write("jobs/a", "@yearly a\n");
  const Running runner{folder, {"-f", "jobs", "--watch"}};
  runner.await("schedule");
  folder.write("jobs/b", "@yearly b\n");
  CHECK(runner.await("reload").at("jobs") == "2");
  folder.write("jobs/b", "@yearly b\n@yearly c\n");
  CHECK(runner.await("reload", 2).at("jobs") == "3");
  fs::remove(folder / "jobs/a");
  CHECK(runner.await("reload", 3).at("removed") == "1");
}
