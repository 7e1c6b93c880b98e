// What a job starts with: --cwd and --env-file, the input of its hooks, and `run --once`.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <csignal>
#include <filesystem>

#include "support/mock_monitor.hpp"
#include "support/running.hpp"

namespace cronx::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("a path in a comment starts at the crontab, and one in a flag where cronx is") {
  const TempDir folder;
  fs::create_directories(folder / "app/data");
  fs::create_directories(folder / "data");
  folder.write("app/env", "WHOSE=comment");
  folder.write("env", "WHOSE=flag");
  folder.write("app/crontab",
               "# cronx: name=a\n@reboot echo $WHOSE $PWD >said\n"
               "# cronx: name=b cwd=data env-file=env\n@reboot echo $WHOSE $PWD >said\n"
               "# cronx: name=c cwd= env-file=\n@reboot echo none$WHOSE >said\n"
               "# cronx: name=d cwd=~/app\n@reboot echo home >said\n");
  CHECK(Running{folder,
                {"-f", "app/crontab", "--cwd", "data", "--env-file", "env"},
                {.environment = {"HOME=" + folder.path().string()}}}
            .wait()
            .status == 0);
  const std::string top = fs::canonical(folder.path());
  CHECK(folder.read("data/said") == "flag " + top + "/data\n");
  CHECK(folder.read("app/data/said") == "comment " + top + "/app/data\n");
  CHECK(folder.read("said") == "none\n");
  CHECK(folder.read("app/said") == "home\n");
}

TEST_CASE("a command after -- is looked for in its own directory and PATH") {
  const TempDir folder;
  fs::create_directory(folder / "bin");
  fs::permissions(folder.write("bin/tool", "#!/bin/sh\necho found\n"), fs::perms::all);
  folder.write("env", "PATH=/nowhere:" + folder / "bin");
  CHECK(Running{folder, {"@reboot", "--cwd", "bin", "--", "./tool"}}.wait().out == "found\n");
  CHECK(Running{folder, {"@reboot", "--env-file", "env", "--", "tool"}}.wait().out == "found\n");
  CHECK(Running{folder, {"@reboot", "--env-file", "env", "--", "true"}}.wait().status == 127);
  const Result missing = Running{folder, {"@yearly", "--cwd", "gone", "--", "true"}}.wait();
  CHECK(missing.status == 2);
  CHECK(contains(missing.err, "cannot enter the directory gone: No such file"));
}

TEST_CASE("an env file is read for each run, and one that cannot be read fails the run") {
  const TempDir folder;
  folder.write("crontab",
               "TOKEN=crontab\nOTHER=kept\n"
               "# cronx: name=job env-file=env on-failure='cat >mail'\n"
               "@yearly echo $TOKEN $OTHER $CRONX_JOB\n");
  Running runner{folder, {"-f", "crontab", "--raw"}};
  CHECK(contains(runner.await("note").at("message"),
                 "job would fail now: cannot read the env file env"));
  for (const std::string token : {"sesame1", "sesame2"}) {
    folder.write("env", "CRONX_JOB=other\nTOKEN=" + token);
    CHECK(runner.jobs({"run", "job"}).out == token + " kept job\n");
  }
  folder.write("env", "TOKEN='sesame3\n");
  CHECK(runner.jobs({"run", "job"}).status == 126);
  runner.await("hook");
  const std::string why =
      "cronx: cannot read the env file env: line 1 has a quote that is not closed\n";
  CHECK(folder.read("mail") == why);
  CHECK(runner.jobs({"log", "job", "--failed"}).out == why);
  CHECK_FALSE(contains(runner.finish().err, "sesame"));
}

TEST_CASE("one locked command in two directories is two jobs") {
  const TempDir folder;
  const auto name_in = [&](const std::string& directory) {
    return events_in(
               Running{folder, {"@reboot", "--lock", "--cwd", directory, "--", "true"}}.wait().err)
        .at(0)
        .at("job");
  };
  CHECK(name_in("/") != name_in("."));
}

TEST_CASE("a hook reads the output of a job after --, which is passed on unaltered") {
  const TempDir folder;
  const Result result = cronx({"run", "@reboot", "-q", "--on-success", "cat >mail", "--", "sh",
                               "-c", "printf 'one\\ntwo'; exec >&-; sleep 0.1; printf three >&2"},
                              {.directory = folder.path()});
  CHECK(result.out == "one\ntwo");
  CHECK(result.err == "three");
  CHECK(folder.read("mail").size() == 12);
  CHECK(contains(folder.read("mail"), "one\ntwo"));
}

TEST_CASE("--once tries one job as it is set up, and touches nothing else") {
  const TempDir folder;
  const MockMonitor monitor;
  fs::create_directory(folder / "data");
  folder.write("env", "B=file");
  folder.write("crontab",
               "SHELL=/bin/bash\nA=crontab\n@reboot touch other\n"
               "# cronx: name=job paused cwd=data env-file=env retries=3 on-failure='touch hook'\n"
               "@yearly echo $0 $A $B ${PWD##*/} $(cat); exit 5%fed\n"
               "# cronx: name=slow timeout=10ms\n@yearly sleep 100\n");
  const auto once = [&](const std::string& name) {
    return Running{folder,
                   {"-f", "crontab", "--once", name, "--raw", "--store", "store", "--watch",
                    "--listen", "0", "--ping", monitor.url("/check")}}
        .wait();
  };
  const Result result = once("job");
  CHECK(result.status == 5);
  CHECK(result.out == "/bin/bash crontab file data fed\n");
  CHECK(events_in(result.err).size() == 2);
  CHECK(once("slow").status == 124);
  CHECK(contains(once("jbo").err, R"(did you mean \"job\"?)"));
  CHECK(monitor.requests().empty());
  for (const char* const trace : {"store", "other", "hook", "data/hook"})
    CHECK_FALSE(fs::exists(folder / trace));
}

TEST_CASE("--once is not a runner for cronx jobs, and keeps the job's status after TERM") {
  const TempDir folder;
  folder.write("crontab", fmt::format("# cronx: name=job\n@yearly {}; exit 5\n", hold));
  Running runner{folder, {"-f", "crontab", "--once", "job"}};
  await_file(folder, "held");
  CHECK(runner.jobs().status == 1);
  runner.signal(SIGTERM);
  runner.await("shutdown");
  release_hold(folder);
  CHECK(runner.wait().status == 5);
}

}  // namespace
}  // namespace cronx::test
