// Signals, and output that stalls or closes.

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "core/os/descriptor.hpp"
#include "support/pipe.hpp"
#include "support/running.hpp"
#include "support/terminal.hpp"

using namespace cronx::test;
using cronx::Descriptor;

namespace {

std::vector<std::string> job(std::vector<std::string> options, const std::string& script) {
  options.insert(options.end(), {"@yearly", "--now", "--", "sh", "-c", script});
  return options;
}

}  // namespace

TEST_CASE("TERM lets a run and its hook finish, says so, and exits 0") {
  const TempDir folder;
  Running runner{folder, job({"--name", "slow", "--retries", "3", "--on-failure", "echo hook"},
                             hold + std::string{"; echo job; exit 4"})};
  await_file(folder, "held");
  runner.signal(SIGTERM);
  CHECK(contains(runner.await("shutdown").at("message"), "waiting for slow"));
  release_hold(folder);
  const Result result = runner.wait();
  CHECK(result.status == 0);
  CHECK(result.out == "job\nhook\n");
}

TEST_CASE("a job can be made to hear TERM, and that is a failure") {
  const TempDir folder;
  const std::string script = std::string{"trap 'echo heard; exit 0' TERM; "} + hold;
  std::vector<std::string> options;
  std::vector<int> signals;
  int status = 143;
  SUBCASE("after the grace") {
    options = {"--grace", "50ms"};
    signals = {SIGTERM};
  }
  SUBCASE("at a second TERM") { signals = {SIGTERM, SIGTERM}; }
  SUBCASE("at INT") {
    signals = {SIGINT};
    status = 130;
  }
  Running runner{folder, job(options, script)};
  await_file(folder, "held");
  for (const int signal : signals) {
    runner.signal(signal);
    runner.await("shutdown");
  }
  const Result result = runner.wait();
  CHECK(result.status == status);
  CHECK(result.out == "heard\n");
  const LogEvent end = events_in(result.err, "end").at(0);
  CHECK(end.at("level") == "error");
  CHECK(end.at("reason") == "shutdown");
}

TEST_CASE("a signal while jobs are being stopped kills them") {
  const TempDir folder;
  Running runner{folder, job({"--kill-after", "1d"}, std::string{"trap '' TERM; "} + hold)};
  await_file(folder, "held");
  runner.signal(SIGINT);
  runner.await("stop");
  CHECK(runner.finish().status == 130);
  CHECK(runner.await("end").at("status") == "137");
}

TEST_CASE("QUIT from another process lets a run finish") {
  const TempDir folder;
  Running runner{folder, job({}, hold + std::string{"; echo finished"})};
  await_file(folder, "held");
  runner.signal(SIGQUIT);
  runner.await("shutdown");
  release_hold(folder);
  const Result result = runner.wait();
  CHECK(result.status == 0);
  CHECK(result.out == "finished\n");
}

TEST_CASE("QUIT from the keyboard stops a run") {
  const TempDir folder;
  const Terminal terminal;
  Running runner{folder, job({}, hold), {.prepare = [&] { terminal.make_controlling(); }}};
  await_file(folder, "held");
  terminal.type("\x1c");
  CHECK(runner.wait().status == 128 + SIGQUIT);
  CHECK(runner.await("end").at("reason") == "shutdown");
}

TEST_CASE("HUP during start-up is a reload once the runner is up") {
  const TempDir folder;
  REQUIRE(mkfifo((folder / "crontab").c_str(), 0600) == 0);
  Running runner{folder, {"-f", "crontab"}};
  // The pipe opens when the runner begins to read it, and holds the runner there until it closes.
  std::ofstream first_version{folder / "crontab"};
  first_version << "# cronx: name=first\n@yearly true\n" << std::flush;
  std::filesystem::rename(folder.write("next", "# cronx: name=second\n@yearly true\n"),
                          folder / "crontab");
  runner.signal(SIGHUP);
  first_version.close();
  CHECK(runner.await("schedule", 1).at("job") == "first");
  CHECK(runner.await("schedule", 2).at("job") == "second");
  CHECK(runner.finish().status == 0);
}

TEST_CASE("USR1 resumes and pauses, and HUP does not end a single job") {
  const TempDir folder;
  Running runner{folder, {every_second, "--paused", "--", "true"}};
  CHECK(runner.await("schedule").at("paused") == "true");
  runner.signal(SIGHUP);
  runner.await("note");
  runner.signal(SIGUSR1);
  runner.await("end");
  runner.signal(SIGUSR1);
  runner.await("pause");
  const std::size_t starts = runner.events("start").size();
  cronx::test::cronx({"run", every_second, "--max-runs", "2", "--", "true"});
  CHECK(runner.events("start").size() == starts);
  CHECK(runner.events().at(2).at("event") == "resume");
  CHECK(runner.finish().status == 0);
}

TEST_CASE("when the output closes, running jobs finish and the runner exits 141") {
  const TempDir folder;
  Pipe pipe;
  Launch launch;
  SUBCASE("standard output") { launch.out = pipe.write_end.get(); }
  SUBCASE("standard error") { launch.err = pipe.write_end.get(); }
  Running runner{folder, job({}, hold + std::string{"; touch finished"}), launch};
  await_file(folder, "held");
  pipe.read_end = {};
  release_hold(folder);
  CHECK(runner.wait().status == 141);
  CHECK(std::filesystem::exists(folder / "finished"));
}

TEST_CASE("when the output stalls, timeouts and signals go on") {
  const TempDir folder;
  const Pipe pipe;
  std::vector<std::string> arguments{"--timeout", "500ms", "--on-failure", "touch timed-out"};
  SUBCASE("one job") { arguments = job(arguments, "yes"); }
  SUBCASE("a crontab") {
    arguments.insert(arguments.end(),
                     {"-f", folder.write("crontab", "@reboot yes\n@yearly true\n")});
  }
  Running runner{folder, arguments, {.out = pipe.write_end.get(), .err = pipe.write_end.get()}};
  await_file(folder, "timed-out");
  runner.signal(SIGINT);
  CHECK(runner.wait().status == 130);
}

TEST_CASE("events that a stalled reader misses are counted") {
  const TempDir folder;
  Pipe pipe;
  Running runner{folder,
                 job({"--name", std::string(2000, 'n'), "--retries", "99", "--retry-delay", "0",
                      "--on-failure", "touch over"},
                     "false"),
                 {.err = pipe.write_end.get()}};
  await_file(folder, "over");
  std::string log = pipe.read("\"dropped\"");
  runner.signal(SIGTERM);
  log += pipe.read();
  CHECK(runner.wait().status == 2);

  // The schedule, 100 starts, 99 retries and an end; the hook and the shutdown, in either order.
  std::size_t told = events_in(log).size();
  for (const LogEvent& dropped : events_in(log, "dropped"))
    told += std::stoul(dropped.at("count")) - 1;
  CHECK(told == 203);
}

TEST_CASE("short runs that write block too while the output stalls, and nothing is lost") {
  const TempDir folder;
  Pipe pipe;
  folder.write("crontab",
               "# cronx: retries=99 retry-delay=0\n@reboot head -c 49999 /dev/zero; echo; false\n");
  Running runner{folder, {"-f", "crontab", "--raw"}, {.out = pipe.write_end.get()}};
  runner.await("start", 42);
  cronx::test::cronx({"run", every_second, "--max-runs", "2", "--", "true"});
  CHECK(runner.events("start").size() < 50);
  CHECK(pipe.read().size() == 100 * 50'000);
  CHECK(runner.wait().status == 1);
}

TEST_CASE("a full disk under the output is reported, and jobs go on") {
  const TempDir folder;
  const Descriptor full{open("/dev/full", O_WRONLY | O_CLOEXEC)};
  folder.write("crontab", "* * * * * * echo lost\n");
  Running runner{folder, {"-f", "crontab", "--max-runs", "2", "--raw"}, {.out = full.get()}};
  CHECK(runner.wait().status == 2);
  CHECK(runner.events("end").size() == 2);
  REQUIRE(runner.events("error").size() == 1);
  CHECK(contains(runner.await("error").at("message"), "No space left"));
}
