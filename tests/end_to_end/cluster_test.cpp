// Several runners on one store. Each test is run against a directory and against Redis.

#include <doctest/doctest.h>

#include <algorithm>
#include <csignal>
#include <deque>
#include <random>
#include <set>
#include <thread>

#include <cronx/time.hpp>

#include "support/running.hpp"
#include "support/shared_store.hpp"

using namespace cronx::test;

namespace {

long unix_time(const std::string& text) {
  return cronx::parse_time(text, {}, {}).time_since_epoch().count();
}

bool all_different(const std::vector<long>& times) {
  return std::set(times.begin(), times.end()).size() == times.size();
}

Launch with_clock(const std::string& offset) {
  return !clock_cannot_be_faked() ? Launch{.environment = faked_clock("FAKETIME=" + offset)}
                                  : Launch{};
}

}  // namespace

TEST_CASE("eight runners with clocks up to 3 s apart run each time exactly once") {
  for (const std::string& kind : SharedStore::kinds()) {
    CAPTURE(kind);
    const SharedStore store{kind};
    std::deque<Running> runners;
    for (const char* offset : {"+1.5", "+1.5", "+1.5", "+1.4", "+0.5", "+0", "-0.5", "-1.5"}) {
      runners.emplace_back(store.folder, store.job({every_second}), with_clock(offset));
    }
    long first = 0;
    for (const Running& runner : runners)
      first = std::max(first, unix_time(runner.await("schedule").at("next")));
    store.await_runs(8);
    for (const Running& runner : runners) runner.signal(SIGTERM);

    // On a loaded machine a run can outlast a second, or a runner oversleep. The logs then say so.
    std::set<long> excused;
    long missed = 0;
    std::size_t taken = 0;
    for (Running& runner : runners) {
      CHECK(runner.wait().status == 0);
      for (const LogEvent& event : runner.events("missed")) missed += std::stol(event.at("count"));
      for (const LogEvent& skip : runner.events("skip")) {
        if (skip.at("reason") == "taken") {
          ++taken;
        } else {
          excused.insert(unix_time(skip.at("scheduled")));
        }
      }
    }
    const std::vector<long> runs = store.runs();
    CHECK(all_different(runs));
    CHECK(taken >= 8);
    long gaps = 0;
    for (long time = first; time <= std::ranges::max(runs); ++time) {
      if (std::ranges::count(runs, time) == 0 && !excused.contains(time)) ++gaps;
    }
    CHECK(gaps <= missed);
  }
}

TEST_CASE("when runners are killed at random no time runs twice, and the schedule goes on") {
  for (const std::string& kind : SharedStore::kinds()) {
    CAPTURE(kind);
    const SharedStore store{kind};
    const auto arguments = store.job(
        {every_second, "--overlap", "allow", "--catch-up", "--jitter", "200ms"}, "sleep 0.2");
    std::vector<std::optional<Running>> runners(4);
    for (auto& runner : runners) runner.emplace(store.folder, arguments);
    std::mt19937 random{6};
    while (store.runs().size() < 4) {
      std::this_thread::sleep_for(std::chrono::milliseconds{random() % 150});
      std::optional<Running>& victim = runners[random() % runners.size()];
      if (victim) victim->await("schedule");
      victim.emplace(store.folder, arguments);
    }
    store.await_runs(1);
    CHECK(all_different(store.runs()));
  }
}

TEST_CASE("a runner whose clock is a year ahead does not silence the others" *
          doctest::skip(clock_cannot_be_faked())) {
  for (const std::string& kind : SharedStore::kinds()) {
    CAPTURE(kind);
    const SharedStore store{kind};
    Running ahead{store.folder, store.job({every_second}), with_clock("+365d")};
    const long future = unix_time(ahead.await("end").at("scheduled"));
    Running on_time{store.folder, store.job({every_second, "--max-runs", "2"})};
    CHECK(on_time.wait().status == 0);
    CHECK(unix_time(on_time.await("end", 2).at("scheduled")) < future - 300L * 86'400);
    CHECK(ahead.finish().status == 0);
  }
}
