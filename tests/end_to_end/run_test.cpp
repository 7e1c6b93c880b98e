// One job: how it starts and ends, and what it is given.

#include <doctest/doctest.h>

#include <csignal>
#include <filesystem>

#include "support/running.hpp"

using namespace cronx::test;

namespace {

std::string write_script(const TempDir& folder, std::string_view name, std::string_view content) {
  std::string path = folder.write(name, content);
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

Result run_once(std::vector<std::string> arguments, const Launch& launch = {}) {
  arguments.insert(arguments.begin(), {"run", "@reboot"});
  return cronx::test::cronx(arguments, launch);
}

}  // namespace

TEST_CASE("a job runs on schedule, with its arguments untouched") {
  const TempDir folder;
  const Result result = Running{folder,
                                {every_second, "--max-runs", "2", "--", "printf", "%s|", "[a,b]",
                                 "$HOME *", "", "--json"}}
                            .wait();
  CHECK(result.status == 0);
  CHECK(result.out == "[a,b]|$HOME *||--json|[a,b]|$HOME *||--json|");
  const auto events = events_in(result.err);
  CHECK(events.front().at("event") == "schedule");
  CHECK(events.front().at("description") == "Every second");
  CHECK(events.back().at("event") == "done");
  for (const LogEvent& start : events_in(result.err, "start")) {
    CHECK(start.at("job") == "printf");
    CHECK(start.at("time").substr(0, 19) >= start.at("scheduled").substr(0, 19));
  }
}

TEST_CASE("the log tells the schedule, then each start and end") {
  const auto lines =
      lines_of(cronx::test::cronx({"run", "0 6 * * *", "--tz", "Asia/Kolkata", "--name", "a\x1b[m",
                                   "--now", "--max-runs", "1", "--", "false"})
                   .err);
  REQUIRE(lines.size() == 4);
  CHECK(contains(lines[0], "+05:30 schedule a\\x1b[m: At 06:00 every day; next "));
  CHECK(contains(lines[0], "06:00:00 IST, in "));
  CHECK(contains(lines[1], " start "));
  CHECK(contains(lines[2], ": failed with status 1 after "));
}

TEST_CASE("--quiet keeps failures only") {
  CHECK(run_once({"--quiet", "--", "true"}).err.empty());
  CHECK(lines_of(run_once({"--quiet", "--", "false"}).err).size() == 1);
}

TEST_CASE("a job is told its name, time and attempt, and reads nothing") {
  const Result result = cronx::test::cronx(
      {"run", every_second, "--tz", "+05:30", "--name", "n", "--no-lock", "--max-runs", "1", "--",
       "sh", "-c",
       "cat; echo $KEPT $CRONX_JOB $CRONX_ATTEMPT ${CRONX_STORE-none}; echo $CRONX_SCHEDULED"},
      {.input = "typed",
       .environment = {"KEPT=yes", "CRONX_JOB=outer", "CRONX_STORE=redis://:pw@127.0.0.1:1"}});
  const auto lines = lines_of(result.out);
  REQUIRE(lines.size() == 2);
  CHECK(lines[0] == "yes n 1 none");
  CHECK(lines[1].substr(19) == "+05:30");
}

TEST_CASE("a job inherits no signal handling, descriptor or session") {
  const auto under_odd_parent = [](const std::vector<std::string>& job) {
    std::vector<std::string> command = cronx_command({"run", "@reboot", "--"});
    command.insert(command.begin(),
                   {"bash", "-c", "trap '' CHLD HUP INT; exec \"$@\" 7</dev/null", "bash"});
    command.insert(command.end(), job.begin(), job.end());
    return Process{command}.wait();
  };
  CHECK(under_odd_parent({"grep", "-E", "Sig(Blk|Ign)", "/proc/self/status"}).out ==
        "SigBlk:\t0000000000000000\nSigIgn:\t0000000000000000\n");
  CHECK(under_odd_parent({"ls", "/proc/self/fd"}).out == "0\n1\n2\n3\n");  // The last is ls's own.
  CHECK(under_odd_parent(
            {"sh", "-c", "set -- $(cat /proc/$$/stat); [ $5 = $$ ] && [ $6 = $$ ] && exit 9"})
            .status == 9);
}

TEST_CASE("with no times left it exits with the last run's status") {
  CHECK(run_once({"--", "sh", "-c", "exit 3"}).status == 3);
  CHECK(run_once({"--", "sh", "-c", "kill -USR2 $$"}).status == 128 + SIGUSR2);
  CHECK(run_once({"--timeout", "50ms", "--", "sleep", "1000"}).status == 124);
}

TEST_CASE("what can never work is reported at start") {
  const TempDir folder;
  const auto refuses = [](const std::vector<std::string>& arguments, int status,
                          std::string_view cause) {
    std::vector<std::string> words{"run"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    const Result result = cronx::test::cronx(words, {.input = "* * * * * true\n"});
    CAPTURE(result.err);
    CHECK(result.status == status);
    CHECK(contains(result.err, cause));
  };
  refuses({"@yearly", "--", "no-such-command"}, 127, "\"no-such-command\": command not found");
  refuses({"@yearly", "--", "echo hi"}, 127, "sh -c");
  refuses({"@yearly", "--", folder.write("plain", "#!/bin/sh\n")}, 126, "Permission denied");
  refuses({"@yearly", "--", folder.path()}, 126, "Is a directory");
  refuses({"@yearly", "--", write_script(folder, "bare", "echo hi\n")}, 126, "no #! line");
  refuses({"@yearly", "--", write_script(folder, "dos", "#!/bin/sh\r\n")}, 126,
          "Windows line endings");
  refuses({"0 0 30 2 *", "--", "true"}, 1, "February has no 30th");
  refuses({"@daily", "--until", "2001-01-01", "--", "true"}, 1,
          "no times left up to 2001-01-01T23:59:59");
  refuses({"61 * * * *", "--", "true"}, 2, "minute");
  refuses({"@daily", "--timeout", "soon", "--", "true"}, 2, "timeout");
  refuses({"@daily", "--grace", "soon", "--", "true"}, 2, "grace");
  refuses({"@daily", "--watch", "--", "true"}, 2, "--watch needs a crontab");
  refuses({"@daily"}, 2, "cronx run -f crontab");
  refuses({}, 2, "cronx run -f crontab");
}

TEST_CASE("a spawn that fails later is a failed run, and the runner goes on") {
  const TempDir folder;
  const std::string script = write_script(folder, "job", "#!/bin/sh\nmv job away\n");
  Running runner{folder, {every_second, "--", script}};
  CHECK(runner.await("end", 2).at("status") == "127");
  CHECK(contains(runner.await("error").at("message"), "No such file"));
  write_script(folder, "again", "#!/bin/sh\ntouch back\n");
  std::filesystem::rename(folder / "again", script);
  await_file(folder, "back");
  CHECK(runner.finish().status == 0);
}

TEST_CASE("retries, then one hook, which is awaited and told the facts") {
  const std::string hook =
      "sleep 0.1; echo \"$CRONX_JOB\" $CRONX_ATTEMPT $CRONX_EXIT_CODE; echo $CRONX_DURATION; exit "
      "1";
  const Result result =
      run_once({"--name", "$(echo x)", "--retries", "2", "--retry-delay", "10ms", "--on-success",
                "echo no", "--on-failure", hook, "--", "sh", "-c", "echo $CRONX_ATTEMPT; exit 5"});
  CHECK(result.status == 5);
  const auto lines = lines_of(result.out);
  REQUIRE(lines.size() == 5);
  CHECK(result.out.starts_with("1\n2\n3\n$(echo x) 3 5\n"));
  CHECK(std::stod(lines[4]) >= 0.03);
  CHECK(contains(result.err, "on-failure failed with status 1"));
  CHECK(run_once({"--retries", "5", "--retry-delay", "0", "--on-success", "echo $CRONX_ATTEMPT",
                  "--", "sh", "-c", "[ $CRONX_ATTEMPT = 2 ]"})
            .out == "2\n");
}

TEST_CASE("a wait for a retry gives way to the next time") {
  const TempDir folder;
  Running runner{folder, {every_second, "--retries", "20", "--retry-delay", "1h", "--", "false"}};
  runner.await("retry");
  CHECK(runner.await("start", 2).at("attempt") == "1");
  CHECK(runner.await("end").at("status") == "1");
  CHECK(runner.finish().status == 0);
}

TEST_CASE("stopping a job takes its whole group, even a member that outlives it and ignores TERM") {
  const TempDir folder;
  Running runner{folder,
                 {every_second, "--overlap", "replace", "--kill-after", "100ms", "--", "sh", "-c",
                  std::string{"sh -c 'trap \"\" TERM; echo $$ >pid.$$; mv -n pid.$$ pid; "} + hold +
                      "' & wait"}};
  await_file(folder, "pid");
  const pid_t member = std::stoi(folder.read("pid"));
  wait_until([&] { return !exists(member); });
  CHECK(runner.await("end").at("reason") == "replaced");
  runner.await("kill");
  runner.signal(SIGINT);
  CHECK(runner.wait().status == 130);
}

TEST_CASE("a run that overlaps is skipped or queued") {
  const TempDir folder;
  Running runner{folder,
                 {every_second, "--overlap", "queue", "--max-runs", "2", "--", "sh", "-c",
                  std::string{"mkdir first 2>/dev/null || exit 0; "} + hold}};
  const LogEvent queued = runner.await("queue");
  CHECK(runner.await("skip").at("reason") == "overlap");
  release_hold(folder);
  const auto starts = events_in(runner.wait().err, "start");
  REQUIRE(starts.size() == 2);
  CHECK(starts[1].at("scheduled") == queued.at("scheduled"));
}

TEST_CASE("orphans are reaped, and no job loses its status to that") {
  const TempDir folder;
  Running runner{folder,
                 {"@yearly", "--now", "--retries", "30", "--retry-delay", "0", "--", "sh", "-c",
                  "true & echo $! >>orphans; sleep 0.01 & echo $! >>orphans; exit 7"}};
  CHECK(runner.await("end").at("status") == "7");
  for (const LogEvent& retry : runner.events("retry")) CHECK(retry.at("status") == "7");
  for (const std::string& orphan : lines_of(folder.read("orphans")))
    wait_until([&] { return !exists(std::stoi(orphan)); });
  CHECK(runner.finish().status == 0);
}

TEST_CASE("with nothing due a runner sleeps, on one thread") {
  const TempDir folder;
  Running idle{folder, {"0 0 0 1 1 * 2199", "--", "true"}};
  Running paused{folder, {every_second, "--paused", "--", "true"}};
  const auto wakes = [&] {
    return status_number(idle.pid(), "voluntary_ctxt_switches") +
           status_number(paused.pid(), "voluntary_ctxt_switches");
  };
  idle.await("schedule");
  paused.await("schedule");
  wait_until([&] {
    const long before = wakes();
    cronx::test::cronx({"run", every_second, "--max-runs", "3", "--", "true"});
    return wakes() == before;
  });
  CHECK(status_number(idle.pid(), "Threads") == 1);
}

TEST_CASE("a time that the clock jumps over runs once, at the jump, with no flood in the log" *
          doctest::skip(clock_cannot_be_faked())) {
  const TempDir folder;
  Running runner{
      folder,
      {"0,30 2 * * *", "--tz", "America/New_York", "--until", "2027-03-14", "--", "true"},
      {.environment = faked_clock("FAKETIME=@2027-03-14 06:59:56")}};
  const Result result = runner.wait();
  CHECK(result.status == 0);
  CHECK(events_in(result.err).size() == 4);
  CHECK(events_in(result.err, "start").at(0).at("scheduled") == "2027-03-14T03:00:00-04:00");
}

TEST_CASE("a step forward is one run, and a step back is no silence" *
          doctest::skip(clock_cannot_be_faked())) {
  const TempDir folder;
  const auto set_clock = [&](std::string_view offset) {
    std::filesystem::rename(folder.write("clock.new", offset), folder / "clock");
  };
  set_clock("+0\n");
  Launch launch{.environment = faked_clock("FAKETIME_TIMESTAMP_FILE=" + folder / "clock")};
  launch.environment.emplace_back("FAKETIME_NO_CACHE=1");
  Running runner{folder, {every_second, "--", "true"}, launch};
  runner.await("end");
  set_clock("+1h\n");
  CHECK(std::stoi(runner.await("missed").at("count")) >= 3599);
  runner.await_more("end");
  CHECK(runner.events("start").size() < 100);
  set_clock("-1h\n");
  CHECK(std::stoi(runner.await("clock", 2).at("step")) <= -7199);
  runner.await_more("end");
  CHECK(runner.finish().status == 0);
}
