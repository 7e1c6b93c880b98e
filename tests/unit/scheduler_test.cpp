#include <doctest/doctest.h>

#include <atomic>
#include <future>
#include <memory>
#include <stdexcept>
#include <thread>
#include <vector>

#include <cronx/scheduler.hpp>

#include "support/process.hpp"

using namespace cronx;
using namespace std::chrono_literals;
using cronx::test::wait_until;

namespace {

constexpr const char* every_second = "* * * * * *";

/// Returns when a task of this scheduler has fired twice, so that any other that was going to has
/// had time to.
void let_time_pass(Scheduler& scheduler) {
  const auto ticks = std::make_shared<std::atomic<int>>(0);
  const Task task = scheduler.schedule(every_second, [ticks] { ++*ticks; });
  wait_until([&] { return *ticks >= 2; });
  task.cancel();
}

}  // namespace

TEST_CASE("a callback is called for each time, never early") {
  std::vector<std::chrono::sys_seconds> times;
  std::atomic<int> calls = 0;
  std::atomic<bool> early = false;
  {
    Scheduler scheduler;
    scheduler.schedule(every_second, [&](const Call& call) {
      if (std::chrono::system_clock::now() < call.scheduled) early = true;
      times.push_back(call.scheduled);
      ++calls;
    });
    wait_until([&] { return calls >= 2; });
  }
  CHECK_FALSE(early);
  CHECK(times[1] > times[0]);
}

TEST_CASE("a paused task waits for start, and can stop itself") {
  std::atomic<int> calls = 0;
  Scheduler scheduler;
  const Task task = scheduler.schedule(every_second,
                                       [&](const Call& call) {
                                         call.task.stop();
                                         ++calls;
                                       },
                                       {.paused = true});
  CHECK_FALSE(task.next());
  let_time_pass(scheduler);
  CHECK(calls == 0);
  task.start();
  wait_until([&] { return calls == 1; });
  let_time_pass(scheduler);
  CHECK(calls == 1);
}

TEST_CASE("a task's times are in its zone") {
  Scheduler scheduler;
  const Zone zone = Zone::named("Asia/Kolkata");
  const auto next = scheduler.schedule("0 6 * * *", [] {}, {.zone = zone}).next();
  CHECK(next.value_or(std::chrono::sys_seconds{}).time_since_epoch() % 24h == 30min);
}

TEST_CASE("a slow or throwing callback stops no task") {
  std::promise<void> release;
  std::atomic<int> skipping = 0;
  std::atomic<int> overlapping = 0;
  std::atomic<int> errors = 0;
  const auto blocking = [released = release.get_future().share()](std::atomic<int>& calls) {
    return [released, &calls] {
      ++calls;
      released.wait();
    };
  };
  Scheduler scheduler;
  scheduler.schedule(every_second, blocking(skipping));
  scheduler.schedule(every_second, blocking(overlapping), {.overlap = Overlap::allow});
  scheduler.schedule(every_second, [] { throw 1; });
  scheduler.schedule(every_second, [] { throw std::runtime_error{"no"}; },
                     {.on_error = [&](const std::exception_ptr& error) {
                       ++errors;
                       std::rethrow_exception(error);
                     }});
  wait_until([&] { return errors >= 3 && overlapping >= 3 && skipping >= 1; });
  CHECK(skipping == 1);
  release.set_value();
}

TEST_CASE("the destructor waits for a running callback, and the handle outlives it") {
  std::atomic<bool> began = false;
  bool ended = false;
  Task task;
  {
    Scheduler scheduler;
    task = scheduler.schedule("@reboot", [&] {
      began = true;
      std::this_thread::sleep_for(200ms);
      ended = true;
    });
    wait_until([&] { return began.load(); });
  }
  CHECK(ended);
  task.start();
  CHECK_FALSE(task.next());
}

TEST_CASE("a callback can schedule and cancel, and what it holds can call back in as it goes") {
  std::atomic<bool> released = false;
  Scheduler scheduler;
  std::shared_ptr<void> held{
      nullptr, [&](void*) { scheduler.schedule("@reboot", [&] { released = true; }); }};
  scheduler.schedule("@reboot", [held = std::move(held)](const Call& call) { call.task.cancel(); });
  wait_until([&] { return released.load(); });
}

TEST_CASE("many threads can start, stop, add and cancel at once") {
  std::atomic<int> calls = 0;
  Scheduler scheduler;
  const Task shared = scheduler.schedule(every_second, [] {});
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread{[&] {
      for (int round = 0; round < 100; ++round) {
        shared.stop();
        scheduler.schedule(every_second, [] {}).cancel();
        scheduler.schedule("@reboot", [&] { ++calls; }, {.paused = true}).start();
        shared.start();
        shared.next();
      }
    }};
  }
  for (std::thread& thread : threads) thread.join();
  wait_until([&] { return calls >= 400; });
  CHECK(calls == 400);
  CHECK(shared.next());
}

TEST_CASE("what cannot be scheduled is refused at once") {
  Scheduler scheduler;
  CHECK_THROWS_AS(scheduler.schedule("61 * * * *", [] {}), ParseError);
  CHECK_THROWS_AS(scheduler.schedule("@daily", std::function<void()>{}), std::invalid_argument);
  CHECK_THROWS_AS(scheduler.schedule("@daily", [] {}, {.overlap = Overlap::replace}),
                  std::invalid_argument);
}
