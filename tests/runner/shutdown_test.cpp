// How a runner ends, on a scripted system.

#include <doctest/doctest.h>

#include <csignal>

#include "runner/scripted_runner.hpp"

using namespace cronx;
using namespace cronx::test;
using namespace std::chrono_literals;

namespace {

/// A runner whose one job began at start-up, and takes a minute.
struct SlowJob {
  explicit SlowJob(std::optional<milliseconds> grace = {}, JobOptions options = {}) {
    machine.behaviour = [this](const auto&) { return behaviour; };
    options.now = true;
    runner.emplace(world, machine, std::vector{job("@yearly", "slow", options)},
                   RunnerSetup{.settings = {.grace = grace}});
  }

  ScriptedRunner* operator->() { return &runner.value(); }

  void signal_at(milliseconds time, int number, bool from_terminal = false) {
    world.run_until(time);
    (*this)->system.signal(number, from_terminal);
  }

  /// The exit status, or -1 if the runner is still there at that time.
  int status_at(milliseconds time) {
    world.run_until(time);
    return (*this)->exit.value_or(-1).value();
  }

  World world;
  Machine machine;
  Machine::Behaviour behaviour{.duration = 1min, .output = "one\ntwo\n"};
  std::optional<ScriptedRunner> runner;
};

}  // namespace

TEST_CASE("TERM, and QUIT from another process, let a job finish") {
  for (const int signal : {SIGTERM, SIGQUIT}) {
    SlowJob slow;
    slow.signal_at(1s, signal);
    CHECK(slow.status_at(59s) == -1);
    CHECK(slow->logged("waiting for slow").size() == 1);
    CHECK(slow.status_at(60s) == 0);
    CHECK(slow->system.out.text() == "[slow] one\n[slow] two\n");
  }
}

TEST_CASE("INT, the QUIT key, a second TERM and the grace each stop a job") {
  SlowJob slow{5s};
  int status = 143;
  SUBCASE("INT") {
    slow.signal_at(5s, SIGINT);
    status = 130;
  }
  SUBCASE("QUIT") {
    slow.signal_at(5s, SIGQUIT, true);
    status = 131;
  }
  SUBCASE("TERM twice") {
    slow.signal_at(1s, SIGTERM);
    slow.signal_at(5s, SIGTERM);
  }
  SUBCASE("the grace") { slow.signal_at(0s, SIGTERM); }
  CHECK(slow.status_at(5001ms) == status);
  CHECK(slow.machine.processes.at(0).ended == 5001ms);
}

TEST_CASE("a further signal kills a job that ignores TERM, and runs no hook") {
  SlowJob slow{{}, {.kill_after = 1h, .on_failure = "hook"}};
  slow.behaviour.ignores_term = true;
  slow.signal_at(1s, SIGINT);
  slow.signal_at(2s, SIGTERM);
  CHECK(slow.status_at(3s) == 130);
  CHECK(slow.machine.processes.size() == 1);
  CHECK(slow->logged("status 137").size() == 1);
}

TEST_CASE("a first TERM waits for the reader for as long as it takes, and says so") {
  SlowJob slow;
  slow->system.out.stall();
  slow.signal_at(1s, SIGTERM);
  CHECK(slow.status_at(1h) == -1);
  CHECK(slow->logged("waiting for 22 bytes of output to be read").size() == 1);

  SUBCASE("until it reads") {
    slow->system.out.read();
    CHECK(slow.status_at(1h) == 0);
  }
  SUBCASE("until a second signal") {
    slow.signal_at(1h, SIGTERM);
    CHECK(slow.status_at(1h) == 143);
    CHECK(slow->logged("22 bytes of output were lost").size() == 1);
  }
  SUBCASE("until it goes") {
    slow->system.out.close();
    CHECK(slow.status_at(1h) == 141);
  }
}

TEST_CASE("the grace ends a wait for the reader, and that is no success") {
  SlowJob slow{2min};
  slow->system.out.stall();
  slow.signal_at(1s, SIGTERM);
  CHECK(slow.status_at(120s) == -1);
  CHECK(slow.status_at(121s) == 143);
}

TEST_CASE("after INT a reader is waited for only while it reads") {
  SlowJob slow;
  slow->system.out.stall();
  slow.signal_at(1s, SIGINT);
  for (milliseconds time = 2s; time <= 10s; time += 1s) {
    REQUIRE(slow.status_at(time) == -1);
    slow->system.out.read(1);
  }
  CHECK(slow.status_at(11'999ms) == -1);
  CHECK(slow.status_at(12s) == 130);
}

TEST_CASE("a closed output drains the runner") {
  SlowJob slow;
  slow.world.run_until(1s);
  slow->system.out.close();
  CHECK(slow.status_at(59s) == -1);
  CHECK(slow.status_at(60s) == 141);
}

TEST_CASE("TERM waits for a slow store to take the result, and INT does not") {
  SlowJob slow{{}, {.lock = true}};
  slow.world.run_until(58s);
  slow.world.store.round_trip = 10s;
  SUBCASE("TERM") {
    slow.signal_at(59s, SIGTERM);
    CHECK(slow.status_at(69s) == -1);
    CHECK(slow.status_at(80s) == 0);
    CHECK(slow.world.connect()->report("slow", origin).value().runs.at(0).result.has_value());
  }
  SUBCASE("INT") {
    slow.signal_at(59s, SIGINT);
    CHECK(slow.status_at(62s) == 130);
    CHECK(slow->logged("the store has not answered").size() == 1);
  }
}

TEST_CASE("TERM in a burst leaves every time run or logged, however far behind the reader is") {
  World world;
  Machine machine{.spawn_time = 1ms};
  std::vector<runner::JobPointer> jobs(3000, job("* * * * *", "true"));
  ScriptedRunner runner{world, machine, jobs};
  runner.system.err.stall();
  world.run_until(60'300ms);
  runner.system.signal(SIGTERM);
  world.run_until(61s);
  runner.system.err.read();
  world.run_until(62s);

  CHECK(runner.exit == 0);
  const std::size_t started = machine.processes.size();
  CHECK((started >= 300 && started < 330));
  CHECK(runner.logged(" start ").size() == started);
  CHECK(runner.logged(" skip ").size() == 3000 - started);
}

TEST_CASE("signals that come while the store is first being asked are served") {
  World world;
  world.store.round_trip = 2s;
  Machine machine;
  ScriptedRunner runner{world, machine, {job("* * * * * *", "a", {.lock = true})}};
  world.run_until(1500ms);
  SUBCASE("HUP") {
    runner.reload({job("@yearly", "a", {.lock = true})});
    world.run_until(2s);
    CHECK(runner.logged("1 changed").size() == 1);
  }
  SUBCASE("TERM") {
    runner.system.signal(SIGTERM);
    world.run_until(10s);
    CHECK(runner.exit == 0);
    CHECK(runner.logged(" skip ").size() == 1);
  }
}

TEST_CASE("TERM that comes together with the store's first answer is an ordinary shutdown") {
  World world;
  world.store.round_trip = 2s;
  Machine machine;
  ScriptedRunner runner{world, machine, {job("@daily", "a", {.lock = true})}};
  world.run_until(1s);
  runner.system.freeze(3s);
  runner.system.signal(SIGTERM);
  world.run_until(10s);
  CHECK(runner.exit == 0);
}
