#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include <cronx/scheduler.hpp>
#include <cronx/time.hpp>

#include "core/os/descriptor.hpp"
#include "support/process.hpp"

namespace cronx::test {
namespace {

using namespace std::chrono_literals;
using Times = std::vector<std::chrono::sys_seconds>;

constexpr std::chrono::sys_seconds midnight = std::chrono::sys_days{2027y / 1 / 1};
constexpr const char* every_minute = "CRON_TZ=UTC * * * * *";
constexpr auto leave_running = ManualClock::Calls::leave_running;

/// A callback that notes the time of each call.
auto noting(Times& times) {
  return [&times](const Call& call) { times.push_back(call.scheduled); };
}

/// What is written to standard error while `action` runs.
std::string standard_error_of(const std::function<void()>& action) {
  const TempDir folder;
  const Descriptor file{open(folder.write("err", "").c_str(), O_WRONLY | O_CLOEXEC)};
  const Descriptor original{dup(STDERR_FILENO)};
  dup2(file.get(), STDERR_FILENO);
  action();
  dup2(original.get(), STDERR_FILENO);
  return folder.read("err");
}

TEST_CASE("on the system's clock, a callback is called for each time, never early") {
  Times times;
  std::atomic<int> calls = 0;
  std::atomic<bool> early = false;
  {
    Scheduler scheduler;
    scheduler.schedule("* * * * * *", [&](const Call& call) {
      if (std::chrono::system_clock::now() < call.scheduled) early = true;
      times.push_back(call.scheduled);
      ++calls;
    });
    wait_until([&] { return calls >= 2; });
  }
  CHECK_FALSE(early);
  CHECK(times[1] > times[0]);
}

TEST_CASE("a manual clock stops at each time, for every scheduler that shares it") {
  Times times;
  Times clock_readings;
  ManualClock clock{midnight};
  clock.advance(1min);
  Scheduler first{clock};
  Scheduler second{clock};
  first.schedule("*/20 * * * *", noting(times), {.zone = Zone::utc()});
  second.schedule("30 * * * *", [&] { clock_readings.push_back(clock.now().second()); },
                  {.zone = Zone::utc()});
  clock.advance(19min - 1ms);
  CHECK(times.empty());
  clock.advance(1ms);
  CHECK(times == Times{midnight + 20min});
  clock.advance(75min);
  CHECK(times == Times{midnight + 20min, midnight + 40min, midnight + 60min, midnight + 80min});
  CHECK(clock_readings == Times{midnight + 30min, midnight + 90min});
  CHECK(clock.now().wall == midnight + 95min);
  CHECK_THROWS_AS(clock.advance(-1ms), std::invalid_argument);
}

TEST_CASE("a paused task waits for start, and can stop itself") {
  Times times;
  ManualClock clock{midnight};
  Scheduler scheduler{clock};
  const auto once = [&](const Call& call) {
    times.push_back(call.scheduled);
    call.task.stop();
  };
  const Task task = scheduler.schedule(every_minute, once, {.paused = true});
  CHECK_FALSE(task.next());
  clock.advance(5min);
  task.start();
  CHECK(task.next() == midnight + 6min);
  clock.advance(5min);
  CHECK(times == Times{midnight + 6min});
}

TEST_CASE("a rescheduled task keeps its zone and its pause") {
  Times times;
  ManualClock clock{midnight};
  Scheduler scheduler{clock};
  const Task task =
      scheduler.schedule("0 6 * * *", noting(times), {.zone = Zone::named("Asia/Kolkata")});
  CHECK(task.next() == midnight + 30min);
  task.reschedule("0 7 * * *");
  CHECK_THROWS_AS(task.reschedule("61 * * * *"), ParseError);
  clock.advance(2h);
  CHECK(times == Times{midnight + 90min});

  task.stop();
  task.reschedule(Schedule::parse("CRON_TZ=UTC 0 * * * *"));
  CHECK_FALSE(task.next());
  task.start();
  CHECK(task.next() == midnight + 3h);

  task.reschedule("@reboot");
  clock.advance(24h);
  task.cancel();
  task.reschedule(every_minute);
  clock.advance(1h);
  CHECK(times.size() == 1);
}

TEST_CASE("a callback can reschedule its own task, and the present time is not run again") {
  Times times;
  ManualClock clock{midnight};
  Scheduler scheduler{clock};
  scheduler.schedule("CRON_TZ=UTC 30 * * * *", [&](const Call& call) {
    times.push_back(call.scheduled);
    call.task.reschedule("CRON_TZ=UTC */15 * * * *");
  });
  clock.advance(1h);
  CHECK(times == Times{midnight + 30min, midnight + 45min, midnight + 60min});
}

TEST_CASE("a step of the clock is acted on at once") {
  Times once;
  Times skipping;
  ManualClock clock{midnight};
  Scheduler scheduler{clock};
  const Task task = scheduler.schedule("CRON_TZ=UTC 0 * * * *", noting(once));
  scheduler.schedule("CRON_TZ=UTC 0 * * * *", noting(skipping), {.missed = Missed::skip});
  clock.step(210min);
  CHECK(once == Times{midnight + 3h});
  CHECK(skipping.empty());
  clock.step(-24h);
  CHECK(task.next() == midnight - 20h);
}

TEST_CASE("the scheduler sleeps until its next time, however far off that is") {
  // The system's clock, with a note of what the scheduler waits for.
  struct NotingClock : Clock {
    struct NotingTimer : Timer {
      explicit NotingTimer(NotingClock& owner) : clock(owner) {}
      void wait(std::optional<std::chrono::sys_seconds> time, bool calls_running) override {
        if (time) clock.wanted = *time;
        real->wait(time, calls_running);
      }
      void interrupt() override { real->interrupt(); }

      NotingClock& clock;
      std::unique_ptr<Timer> real = Clock::system().make_timer();
    };
    Moment now() const override { return Clock::system().now(); }
    std::unique_ptr<Timer> make_timer() override { return std::make_unique<NotingTimer>(*this); }

    std::atomic<std::chrono::sys_seconds> wanted{earliest_time};
  } clock;
  Scheduler scheduler{clock};
  const Task task = scheduler.schedule("0 0 29 2 *", [] {});
  wait_until([&] { return clock.wanted.load() != earliest_time; });
  CHECK(clock.wanted.load() == task.next());
}

TEST_CASE("a time that comes during a call is skipped, queued or run beside it") {
  std::promise<void> release;
  std::atomic<int> skipping = 0;
  std::atomic<int> queueing = 0;
  std::atomic<int> overlapping = 0;
  const auto blocking = [released = release.get_future().share()](std::atomic<int>& calls) {
    return [released, &calls] {
      ++calls;
      released.wait();
    };
  };
  ManualClock clock{midnight};
  Scheduler scheduler{clock};
  scheduler.schedule(every_minute, blocking(skipping));
  scheduler.schedule(every_minute, blocking(queueing), {.overlap = Overlap::queue});
  scheduler.schedule(every_minute, blocking(overlapping), {.overlap = Overlap::allow});
  clock.advance(4min, leave_running);
  release.set_value();
  clock.advance(0s);
  CHECK(skipping == 1);
  CHECK(queueing == 2);
  CHECK(overlapping == 4);
}

TEST_CASE("a callback can take simulated time") {
  Times times;
  ManualClock clock{midnight};
  Scheduler scheduler{clock};
  scheduler.schedule(every_minute, [&](const Call& call) {
    times.push_back(call.scheduled);
    clock.advance(90s, leave_running);
  });
  clock.advance(5min);
  CHECK(times == Times{midnight + 1min, midnight + 3min, midnight + 5min});
}

TEST_CASE("an exception goes to on_error, or else to standard error, and the task goes on") {
  const auto written_by = [](auto callback, TaskOptions options) {
    return standard_error_of([&] {
      ManualClock clock{midnight};
      Scheduler scheduler{clock};
      options.zone = Zone::utc();
      scheduler.schedule("*/10 * * * *", callback, options);
      clock.advance(20min);
    });
  };
  const auto twice = [](const std::string& reason) {
    const std::string start = "cronx: the task \"Every 10 minutes\" failed at 2027-01-01T00:";
    return start + "10:00+00:00: " + reason + '\n' + start + "20:00+00:00: " + reason + '\n';
  };
  const auto failing = [] { throw std::runtime_error{"no\ndisk"}; };
  CHECK(written_by(failing, {}) == twice("no\\x0adisk"));
  CHECK(written_by([] { throw 1; }, {}) == twice("an exception that is not a std::exception"));
  CHECK(written_by(failing, {.on_error = [](const auto&) { throw std::logic_error{"worse"}; }}) ==
        twice("no\\x0adisk; then its on_error threw: worse"));
  CHECK(written_by(failing, {.on_error = std::move_only_function<void(std::exception_ptr)>{}}) ==
        twice("no\\x0adisk"));

  std::vector<std::exception_ptr> errors;
  CHECK(written_by(failing, {.on_error = [&](const auto& error) { errors.push_back(error); }})
            .empty());
  REQUIRE(errors.size() == 2);
  CHECK_THROWS_WITH(std::rethrow_exception(errors[0]), "no\ndisk");
}

TEST_CASE("callbacks need not be copyable, and options still are") {
  int sum = 0;
  int errors = 0;
  ManualClock clock{midnight};
  Scheduler scheduler{clock};
  scheduler.schedule(every_minute,
                     [&, count = std::make_unique<int>(0)] mutable { sum += ++*count; });
  const TaskOptions options{.on_error = [&, weight = std::make_unique<int>(10)](
                                            const std::exception_ptr&) { errors += *weight; }};
  Scheduler::Callback failing = [held = std::make_unique<int>(1)](const Call&) {
    throw int{*held};
  };
  scheduler.schedule(every_minute, std::move(failing), options);
  clock.advance(3min);
  CHECK(sum == 1 + 2 + 3);
  CHECK(errors == 30);
}

TEST_CASE("the destructor waits for a running callback, and the handle outlives it") {
  std::atomic<bool> began = false;
  bool ended = false;
  Task task;
  {
    Scheduler scheduler;
    task = scheduler.schedule("@reboot", [&] {
      began = true;
      std::this_thread::sleep_for(50ms);
      ended = true;
    });
    wait_until([&] { return began.load(); });
  }
  CHECK(ended);
  task.start();
  task.reschedule(every_minute);
  CHECK_FALSE(task.next());
}

TEST_CASE("what a callback holds can call back in as it is destroyed") {
  int calls = 0;
  ManualClock clock{midnight};
  {
    Scheduler scheduler{clock};
    const auto scheduling_when_destroyed = [&] {
      return std::shared_ptr<void>{nullptr,
                                   [&](void*) { scheduler.schedule("@reboot", [&] { ++calls; }); }};
    };
    scheduler.schedule(
        "@reboot", [held = scheduling_when_destroyed()](const Call& call) { call.task.cancel(); });
    clock.advance(0s);
    CHECK(calls == 1);
    scheduler.schedule("@daily", [held = scheduling_when_destroyed()] {}).cancel();
    clock.advance(0s);
    CHECK(calls == 2);
    scheduler.schedule("@daily", [held = scheduling_when_destroyed()] {});
  }
  clock.advance(48h);
  CHECK(calls == 2);
}

TEST_CASE("many threads can start, stop, add, reschedule and cancel at once") {
  std::atomic<int> calls = 0;
  Scheduler scheduler;
  const Task shared = scheduler.schedule("* * * * * *", [] {});
  const auto use_everything = [&] {
    for (int round = 0; round < 100; ++round) {
      shared.stop();
      scheduler.schedule("* * * * * *", [] {}).cancel();
      scheduler.schedule("@reboot", [&] { ++calls; }, {.paused = true}).start();
      shared.reschedule(round % 2 == 0 ? "@daily" : "@hourly");
      shared.start();
      std::ignore = shared.next();
    }
  };
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) thread = std::jthread{use_everything};
  threads.clear();
  wait_until([&] { return calls >= 400; });
  CHECK(calls == 400);
  CHECK(shared.next());
}

TEST_CASE("what cannot be scheduled is refused at once") {
  Scheduler scheduler;
  CHECK_THROWS_AS(scheduler.schedule("61 * * * *", [] {}), ParseError);
  CHECK_THROWS_AS(scheduler.schedule("@daily", std::function<void()>{}), std::invalid_argument);
  CHECK_THROWS_AS(scheduler.schedule("@daily", Scheduler::Callback{}), std::invalid_argument);
  CHECK_THROWS_AS(scheduler.schedule("@daily", [] {}, {.overlap = Overlap::replace}),
                  std::invalid_argument);
}

}  // namespace
}  // namespace cronx::test
