// TERM while the reader of the jobs' output has paused.

#include <doctest/doctest.h>

#include <csignal>

#include "support/pipe.hpp"
#include "support/running.hpp"

using namespace cronx::test;

namespace {

std::vector<std::string> with_crontab(const TempDir& folder, std::vector<std::string> options) {
  options.insert(options.end(),
                 {"--raw", "-f", folder.write("crontab", "@reboot seq 20000\n@yearly true\n")});
  return options;
}

/// A runner that has had TERM, and whose one run has ended with most of its output unread.
struct PausedReader {
  explicit PausedReader(std::vector<std::string> options = {})
      : runner{folder, with_crontab(folder, std::move(options)), {.out = pipe.write_end.get()}} {
    runner.await("end");
    runner.signal(SIGTERM);
  }

  TempDir folder;
  Pipe pipe;
  Running runner;
};

}  // namespace

TEST_CASE("a first TERM says that it waits for the reader, and discards nothing") {
  PausedReader paused;
  Running& runner = paused.runner;
  CHECK(contains(runner.await("note").at("message"), "of output to be read"));
  // This outlasts the 2 s for which a runner that is being stopped waits.
  for (int second = 0; second < 3; ++second) let_a_time_pass();
  const std::vector<std::string> lines = lines_of(paused.pipe.read());
  REQUIRE(lines.size() == 20'000);
  CHECK(lines.back() == "20000");
  CHECK(runner.wait().status == 0);
}

TEST_CASE("a second signal ends the wait for the reader, and that is a failure") {
  PausedReader paused;
  Running& runner = paused.runner;
  runner.await("note");
  CHECK(runner.finish().status == 128 + SIGTERM);
  CHECK(contains(runner.err(), "of output were lost"));
}

TEST_CASE("--grace ends the wait for the reader, and that is a failure") {
  PausedReader paused{{"--grace", "50ms"}};
  Running& runner = paused.runner;
  CHECK(runner.wait().status == 128 + SIGTERM);
  CHECK(contains(runner.err(), "of output were lost"));
}
