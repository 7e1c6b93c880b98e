#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <utility>

#include <cronx/dispatcher.hpp>
#include <cronx/time.hpp>

using namespace cronx;
using namespace std::chrono_literals;
using std::chrono::milliseconds;
using std::chrono::sys_seconds;

namespace {

constexpr sys_seconds origin = std::chrono::sys_days{2027y / 1 / 1};
constexpr const char* every_10s = "*/10 * * * * *";

std::shared_ptr<const Plan> plan(std::string_view expression, const JobOptions& options = {}) {
  return std::make_shared<const Plan>(Plan{Schedule::parse(expression), {}, options});
}

/// Drives a Dispatcher on a scripted clock. What it does is told as `when what which`, where
/// `which` is the firing's scheduled second.
class Script {
public:
  explicit Script(std::string_view expression, const JobOptions& options = {}) {
    dispatcher.add(1, plan(expression, options));
    dispatcher.start_up(1);
  }

  std::string until(milliseconds end) {
    take_actions();
    while (now_.wall < origin + end) {
      milliseconds sleep = origin + end - now_.wall;
      if (const auto wake = dispatcher.next_wake()) sleep = std::min(sleep, *wake - now_.wall);
      if (const auto deadline = dispatcher.next_deadline())
        sleep = std::min(sleep, *deadline - now_.steady);
      REQUIRE(sleep > 0ms);
      dispatcher.set_time(now_ = {now_.wall + sleep, now_.steady + sleep});
      take_actions();
    }
    return told();
  }

  std::string step(milliseconds size) {
    now_.wall += size;
    dispatcher.set_time(now_);
    return told();
  }
  std::string exit(int which, int status) {
    dispatcher.exited(ids_.at(which), status);
    return told();
  }
  std::string answer(int which, ClaimAnswer answer) {
    dispatcher.claimed(ids_.at(which), answer);
    return told();
  }
  std::string told() {
    take_actions();
    return fmt::format("{}", fmt::join(std::exchange(told_, {}), ", "));
  }

  Dispatcher dispatcher{{origin, {}}, 1};
  bool has_slot = true;
  Dispatcher::IfAbandoned if_abandoned = Dispatcher::IfAbandoned::skipped;
  Firing last_ended;
  std::vector<std::pair<sys_seconds, WallTime>> starts;

private:
  void take_actions() {
    while (const auto action = dispatcher.next_action())
      std::visit([this](const auto& a) { note(a); }, *action);
  }

  void tell(std::string_view what) {
    told_.push_back(fmt::format("{:g} {}", (now_.wall - origin) / 1.0s, what));
  }
  void tell(const Firing& firing, std::string_view what, std::string_view detail = {}) {
    const auto which = static_cast<int>((firing.scheduled - origin) / 1s);
    ids_[which] = firing.id;
    tell(fmt::format("{} {}{}{}", what, which, detail.empty() ? "" : " ", detail));
  }

  void note(const action::Claim& a) { tell(a.firing, "claim"); }
  void note(const action::Start& a) {
    if (!has_slot) {
      dispatcher.postpone(a.firing.id, if_abandoned);
      return;
    }
    starts.emplace_back(a.firing.scheduled, now_.wall);
    tell(a.firing, "start", a.firing.attempt > 1 ? fmt::format("#{}", a.firing.attempt) : "");
  }
  void note(const action::StartHook& a) { tell(a.firing, "hook", std::to_string(a.firing.status)); }
  void note(const action::Terminate& a) { tell(a.firing, "term"); }
  void note(const action::Kill& a) { tell(a.firing, "kill"); }
  void note(const action::Queued& a) { tell(a.firing, "queue"); }
  void note(const action::Skipped& a) {
    const std::map<SkipReason, std::string_view> reasons{
        {SkipReason::overlap, "overlap"},     {SkipReason::held, "held"},
        {SkipReason::taken, "taken"},         {SkipReason::store_failed, "store"},
        {SkipReason::withdrawn, "withdrawn"}, {SkipReason::no_slot, "slot"},
        {SkipReason::store_reset, "reset"}};
    tell(a.firing, "skip", reasons.at(a.reason));
  }
  void note(const action::Retrying& a) { tell(a.firing, "retry", format_duration(a.delay)); }
  void note(const action::Ended& a) {
    tell(last_ended = a.firing, "end", std::to_string(a.firing.status));
  }
  void note(const action::HookEnded& a) { tell(a.firing, "hook-end", std::to_string(a.status)); }
  void note(const action::TimesMissed& a) { tell(fmt::format("missed {}", a.due.missed)); }
  void note(const action::ClockStepped& a) { tell(fmt::format("clock {}", a.step.count())); }

  Moment now_{origin, {}};
  std::map<int, FiringId> ids_;
  std::vector<std::string> told_;
};

}  // namespace

TEST_CASE("overlap skip: a skip is not a run") {
  Script script{every_10s, {.max_runs = 2}};
  CHECK(script.until(35s) == "10 start 10, 20 skip 20 overlap, 30 skip 30 overlap");
  CHECK(script.exit(10, 0) == "35 end 10 0");
  CHECK(script.until(100s) == "40 start 40");
  CHECK_FALSE(script.dispatcher.finished());
  CHECK(script.exit(40, 3) == "100 end 40 3");
  CHECK(script.dispatcher.finished());
}

TEST_CASE("overlap queue holds one") {
  Script script{every_10s, {.overlap = Overlap::queue}};
  CHECK(script.until(35s) == "10 start 10, 20 queue 20, 30 skip 30 overlap");
  CHECK(script.exit(10, 0) == "35 end 10 0, 35 start 20");
}

TEST_CASE("overlap allow") {
  Script script{every_10s, {.overlap = Overlap::allow, .max_runs = 3}};
  CHECK(script.until(60s) == "10 start 10, 20 start 20, 30 start 30");
  CHECK(script.dispatcher.running().size() == 3);
}

TEST_CASE("a replaced run is not retried, even if its replacement is withdrawn") {
  Script script{every_10s, {.overlap = Overlap::replace, .retries = 3}};
  CHECK(script.until(21s) == "10 start 10, 20 term 10");
  script.dispatcher.set_paused(1, true);
  CHECK(script.exit(10, 143) == "21 skip 20 withdrawn, 21 end 10 143");
}

TEST_CASE("overlap replace waits for the old run to go, and does not retry it") {
  Script script{every_10s, {.overlap = Overlap::replace, .kill_after = 15s, .retries = 3}};
  CHECK(script.until(36s) == "10 start 10, 20 term 10, 30 skip 20 overlap, 35 kill 10");
  CHECK(script.exit(10, 137) == "36 end 10 137, 36 start 30");
  CHECK(script.last_ended.interruption == Interruption::replaced);
}

TEST_CASE("a wait for a retry gives way to the next time, unless runs may overlap") {
  for (const Overlap overlap : {Overlap::skip, Overlap::queue, Overlap::replace, Overlap::allow}) {
    Script script{every_10s, {.overlap = overlap, .retries = 1, .retry_delay = 1min}};
    script.until(10s);
    CHECK(script.exit(10, 1) == "10 retry 10 1m");
    CHECK(script.until(20s) ==
          (overlap == Overlap::allow ? "20 start 20" : "20 end 10 1, 20 start 20"));
  }
}

TEST_CASE("a run is not retried while a time is queued behind it") {
  Script script{every_10s, {.overlap = Overlap::queue, .retries = 1}};
  script.until(25s);
  CHECK(script.exit(10, 1) == "25 end 10 1, 25 start 20");
}

TEST_CASE("a job waits for a free slot until its next time") {
  Script script{every_10s, {.timeout = 2s, .max_runs = 1}};
  script.has_slot = false;
  CHECK(script.until(25s) == "20 skip 10 slot");
  script.has_slot = true;
  CHECK(script.until(28s) == "25.06 start 20, 27.06 term 20");
}

TEST_CASE("a start that was announced and never got a slot is a failed run") {
  Script script{every_10s};
  script.has_slot = false;
  script.if_abandoned = Dispatcher::IfAbandoned::failed;
  CHECK(script.until(25s) == "20 end 10 126");
  CHECK(script.last_ended.attempt == 1);
}

TEST_CASE("a time that has come is accounted for, whatever happens before it is taken") {
  Script script{every_10s};
  script.dispatcher.set_time({origin + 10s, SteadyTime{10s}});
  std::string expected = "0 skip 10 withdrawn";
  SUBCASE("a pause") { script.dispatcher.set_paused(1, true); }
  SUBCASE("a removal") { script.dispatcher.remove(1); }
  SUBCASE("a drain") { script.dispatcher.drain(); }
  SUBCASE("a stop") { script.dispatcher.stop(); }
  SUBCASE("a change") {
    script.dispatcher.change(1, plan("@yearly"));
    expected = "0 start 10";
  }
  CHECK(script.told() == expected);
}

TEST_CASE("a timeout is TERM, then KILL, and fails even a job that exits 0") {
  Script script{"@reboot", {.timeout = 3s, .kill_after = 2s, .retries = 1}};
  CHECK(script.until(6s) == "0 start 0, 3 term 0, 5 kill 0");
  CHECK(script.exit(0, 137) == "6 retry 0 1s");
  CHECK(script.until(11s) == "7 start 0 #2, 10 term 0");
  CHECK(script.exit(0, 0) == "11 end 0 124");
  CHECK(script.dispatcher.finished());
}

TEST_CASE("retries double their wait, count as one run, and end in one hook") {
  Script script{"10 * * * * *",
                {.retries = 2, .retry_delay = 4s, .on_success = "a", .on_failure = "b"}};
  script.until(10s);
  CHECK(script.exit(10, 1) == "10 retry 10 4s");
  CHECK(script.until(14s) == "14 start 10 #2");
  CHECK(script.exit(10, 2) == "14 retry 10 8s");
  CHECK(script.until(23s) == "22 start 10 #3");
  CHECK(script.exit(10, 3) == "23 end 10 3, 23 hook 10 3");
  CHECK(script.last_ended.duration == 13s);
}

TEST_CASE("a hook has the job's timeout, is awaited, and holds up no later run") {
  Script script{every_10s, {.timeout = 15s, .max_runs = 2, .on_success = "a"}};
  script.until(11s);
  CHECK(script.exit(10, 0) == "11 end 10 0, 11 hook 10 0");
  CHECK(script.until(27s) == "20 start 20, 26 term 10");
  CHECK(script.exit(20, 1) == "27 end 20 1");
  CHECK_FALSE(script.dispatcher.finished());
  CHECK(script.exit(10, 143) == "27 hook-end 10 124");
  CHECK(script.dispatcher.finished());
}

TEST_CASE("missed times become one run, or none") {
  CHECK(Script{"*/5 * * * * *"}.step(1h) == "3600 clock 3600, 3600 missed 719, 3600 start 3600");
  CHECK(Script{"@hourly"}.step(150min) == "9000 clock 9000, 9000 missed 2, 9000 start 7200");
  CHECK(Script{"@hourly", {.missed = Missed::skip}}.step(150min) ==
        "9000 clock 9000, 9000 missed 2");
  CHECK(Script{"@hourly", {.missed = Missed::skip}}.step(2h) ==
        "7200 clock 7200, 7200 missed 1, 7200 start 7200");
}

TEST_CASE("a step of the clock does not time a job out") {
  Script script{"@reboot", {.timeout = 1min}};
  script.until(1s);
  CHECK(script.step(5h) == "18001 clock 18000");
}

TEST_CASE("jitter delays each run within its bound, and loses none") {
  for (const milliseconds jitter : {4000ms, milliseconds{1h}}) {
    Script script{every_10s, {.overlap = Overlap::allow, .jitter = jitter, .max_runs = 200}};
    script.until(1h);
    REQUIRE(script.starts.size() == 200);
    std::set<milliseconds> delays;
    for (std::size_t i = 0; i < script.starts.size(); ++i) {
      CHECK(script.starts[i].first == origin + (i + 1) * 10s);
      delays.insert(script.starts[i].second - script.starts[i].first);
    }
    const milliseconds bound = std::min(jitter, 9999ms);
    CHECK(*delays.begin() >= 0ms);
    CHECK(*delays.begin() < bound / 4);
    CHECK(*delays.rbegin() > bound * 3 / 4);
    CHECK(*delays.rbegin() <= bound);
  }
}

TEST_CASE("a run at start waits for the end of a pause, and happens once") {
  CHECK(Script{every_10s, {.now = true}}.until(1s) == "0 start 0");
  Script script{"@reboot", {.paused = true}};
  CHECK(script.until(5s) == "");
  CHECK_FALSE(script.dispatcher.finished());
  script.dispatcher.set_paused(1, false);
  CHECK(script.told() == "5 start 5");
  script.exit(5, 0);
  script.dispatcher.set_paused(1, true);
  script.dispatcher.set_paused(1, false);
  CHECK(script.told() == "");
  CHECK(script.dispatcher.finished());
}

TEST_CASE("a pause drops the queue and leaves the run alone") {
  Script script{every_10s, {.overlap = Overlap::queue}};
  script.until(25s);
  script.dispatcher.set_paused(1, true);
  CHECK(script.until(55s) == "25 skip 20 withdrawn");
  CHECK(script.exit(10, 0) == "55 end 10 0");
  script.dispatcher.set_paused(1, false);
  CHECK(script.until(60s) == "60 start 60");
}

TEST_CASE("a changed job does not overlap with itself, and a removed one finishes its run") {
  Script script{every_10s, {.retries = 1, .on_failure = "a"}};
  script.until(12s);
  script.dispatcher.change(1, plan("*/5 * * * * *"));
  CHECK(script.until(16s) == "15 skip 15 overlap");
  script.dispatcher.remove(1);
  CHECK(script.exit(10, 1) == "16 retry 10 1s");
  CHECK(script.until(60s) == "17 start 10 #2");
  CHECK(script.exit(10, 1) == "60 end 10 1, 60 hook 10 1");
  script.exit(10, 0);
  CHECK(script.dispatcher.finished());
}

TEST_CASE("draining starts nothing new but hooks") {
  Script script{every_10s, {.overlap = Overlap::queue, .retries = 5, .on_failure = "a"}};
  script.until(25s);
  script.dispatcher.drain();
  CHECK(script.until(1h) == "25 skip 20 withdrawn");
  CHECK(script.exit(10, 1) == "3600 end 10 1, 3600 hook 10 1");
  script.exit(10, 0);
  CHECK(script.dispatcher.finished());
  CHECK(script.dispatcher.stage() == Dispatcher::Stage::draining);
}

TEST_CASE("draining ends a run that is waiting to retry") {
  Script script{"@reboot", {.retries = 5}};
  script.until(0s);
  script.exit(0, 7);
  script.dispatcher.drain();
  CHECK(script.told() == "0 end 0 7");
}

TEST_CASE("after the grace a job is stopped, which is a failure, and its hook is bounded") {
  Script script{"@reboot", {.kill_after = 2s, .on_failure = "a"}};
  script.until(1s);
  script.dispatcher.drain(5s);
  CHECK(script.until(7s) == "6 term 0");
  CHECK(script.exit(0, 0) == "7 end 0 143, 7 hook 0 143");
  CHECK(script.until(20s) == "9 term 0, 11 kill 0");
}

TEST_CASE("killing starts no hook") {
  Script script{"@reboot", {.on_failure = "a"}};
  script.until(1s);
  script.dispatcher.stop();
  script.dispatcher.kill();
  CHECK(script.told() == "1 term 0, 1 kill 0");
  CHECK(script.exit(0, 137) == "1 end 0 137");
  CHECK(script.dispatcher.finished());
}

TEST_CASE("a locked job starts only on a claim that is won") {
  Script script{every_10s, {.max_runs = 1, .lock = true}};
  CHECK(script.until(10s) == "10 claim 10");
  CHECK(script.answer(10, ClaimAnswer::taken) == "10 skip 10 taken");
  script.until(20s);
  CHECK(script.answer(20, ClaimAnswer::held) == "20 skip 20 held");
  script.until(30s);
  CHECK(script.answer(30, ClaimAnswer::again) == "");
  CHECK(script.until(31s) == "30.05 claim 30");
  CHECK(script.answer(30, ClaimAnswer::won) == "31 start 30");
}

TEST_CASE("a failed claim is repeated until the job's next time") {
  Script script{every_10s, {.lock = true}};
  script.until(10s);
  script.answer(10, ClaimAnswer::failed);
  CHECK(script.until(11s) == "10.2 claim 10");
  script.answer(10, ClaimAnswer::failed);
  CHECK(script.until(19'900ms) == "11.4 claim 10");
  script.answer(10, ClaimAnswer::failed);
  CHECK(script.until(20s) == "20 skip 10 store, 20 claim 20");
}

TEST_CASE("a silent store has one claim of a job before it, and one time behind that") {
  Script script{every_10s, {.overlap = Overlap::allow, .lock = true}};
  CHECK(script.until(35s) == "10 claim 10, 30 skip 20 store");
  CHECK(script.answer(10, ClaimAnswer::failed) == "35 skip 10 store, 35 claim 30");
}

TEST_CASE("the last time is not tried for ever") {
  Script script{every_10s, {.until = origin + 10s, .lock = true}};
  script.until(25s);
  CHECK(script.answer(10, ClaimAnswer::failed) == "25 skip 10 store");
  CHECK(script.dispatcher.finished());
}

TEST_CASE("a claim that is won while draining is run, since no one else will") {
  Script script{every_10s, {.lock = true}};
  script.until(10s);
  SUBCASE("draining") {
    script.dispatcher.drain();
    CHECK(script.answer(10, ClaimAnswer::won) == "10 start 10");
  }
  SUBCASE("stopping") {
    script.dispatcher.stop();
    CHECK(script.answer(10, ClaimAnswer::won) == "10 skip 10 withdrawn");
  }
}

TEST_CASE("a queued time is claimed when its turn comes") {
  Script script{every_10s, {.overlap = Overlap::queue, .lock = true}};
  script.dispatcher.catch_up(1, origin - 10s);
  CHECK(script.told() == "0 claim -10");
  script.answer(-10, ClaimAnswer::won);
  CHECK(script.until(15s) == "10 queue 10");
  CHECK(script.exit(-10, 0) == "15 end -10 0, 15 claim 10");
}

TEST_CASE(
    "whatever happens, no time starts twice, no job overlaps unasked, and shutting down ends") {
  int total_runs = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    std::mt19937 random{seed};
    const auto one_in = [&](unsigned n) { return random() % n == 0; };
    const auto overlap = static_cast<Overlap>(seed % 4);
    const auto random_plan = [&] {
      return plan(one_in(2) ? "* * * * * *" : "@every 3s",
                  {.overlap = overlap,
                   .timeout = one_in(2) ? std::optional{1500ms} : std::nullopt,
                   .kill_after = 500ms,
                   .retries = static_cast<int>(random() % 3),
                   .retry_delay = 300ms,
                   .jitter = one_in(2) ? 2s : 0s,
                   .max_runs = one_in(8) ? std::optional{20} : std::nullopt,
                   .on_failure = one_in(2) ? "a" : "",
                   .lock = one_in(2)});
    };
    Moment now{origin, {}};
    Dispatcher dispatcher{now, seed};
    JobId job = 1;
    dispatcher.add(job, random_plan());
    std::set<FiringId> processes;
    std::set<FiringId> claims;
    std::map<JobId, int> runs_going;
    std::set<sys_seconds> started;

    for (int round = 0; round < 400 || !dispatcher.finished(); ++round) {
      REQUIRE(round < 1000);
      const milliseconds sleep{random() % 700};
      dispatcher.set_time(now = {now.wall + sleep, now.steady + sleep});
      for (const FiringId id : std::set{processes}) {
        if (one_in(4) && processes.erase(id) == 1)
          dispatcher.exited(id, static_cast<int>(random() % 2));
      }
      for (const FiringId id : std::set{claims}) {
        if (one_in(2) && claims.erase(id) == 1)
          dispatcher.claimed(id, static_cast<ClaimAnswer>(random() % 8 % 5));
      }
      if (one_in(30)) dispatcher.set_paused(job, one_in(3));
      if (one_in(30)) dispatcher.change(job, random_plan());
      if (one_in(100)) {
        dispatcher.remove(job);
        dispatcher.add(++job, random_plan());
      }
      if (round == 380) dispatcher.drain(1s);
      if (round == 385 && one_in(2)) dispatcher.kill();

      while (const auto action = dispatcher.next_action()) {
        if (const auto* claim = std::get_if<action::Claim>(&*action))
          REQUIRE(claims.insert(claim->firing.id).second);
        if (const auto* hook = std::get_if<action::StartHook>(&*action))
          REQUIRE(processes.insert(hook->firing.id).second);
        if (const auto* ended = std::get_if<action::Ended>(&*action))
          --runs_going[ended->firing.job];
        const auto* start = std::get_if<action::Start>(&*action);
        if (start == nullptr) continue;
        REQUIRE(processes.insert(start->firing.id).second);
        if (start->firing.attempt > 1) continue;
        REQUIRE(start->firing.scheduled <= now.wall);
        REQUIRE(started.insert(start->firing.scheduled).second);
        REQUIRE((++runs_going[start->firing.job] == 1 || overlap == Overlap::allow));
        ++total_runs;
      }
    }
    CHECK(processes.empty());
    CHECK(claims.empty());
    CHECK(std::ranges::all_of(runs_going, [](const auto& going) { return going.second == 0; }));
  }
  CHECK(total_runs > 3000);
}

TEST_CASE("a run on request ignores a pause and jitter, and uses up none of the job's runs") {
  Script script{every_10s, {.jitter = 1ms, .max_runs = 1, .paused = true}};
  script.until(2s);
  REQUIRE(script.dispatcher.run_now(1));
  CHECK(script.told() == "2 start 2");
  CHECK(script.exit(2, 0) == "2 end 2 0");
  CHECK(script.last_ended.cause == Cause::manual);
  script.dispatcher.set_paused(1, false);
  script.until(11s);
  CHECK(script.starts.size() == 2);
}

TEST_CASE("a run on request follows the overlap policy") {
  const auto during_a_run = [](Overlap overlap) {
    Script script{every_10s, {.overlap = overlap}};
    script.until(12s);
    script.dispatcher.run_now(1);
    return script.told();
  };
  CHECK(during_a_run(Overlap::skip) == "12 skip 12 overlap");
  CHECK(during_a_run(Overlap::queue) == "12 queue 12");
  CHECK(during_a_run(Overlap::allow) == "12 start 12");
  CHECK(during_a_run(Overlap::replace) == "12 term 10");
}

TEST_CASE("a run on request takes the place of no time that waits for the store") {
  Script script{every_10s, {.overlap = Overlap::replace, .lock = true}};
  script.until(11s);
  script.answer(10, ClaimAnswer::failed);
  script.dispatcher.run_now(1);
  CHECK(script.told() == "11 skip 11 overlap");
  script.until(12s);
  CHECK(script.answer(10, ClaimAnswer::won) == "12 start 10");

  script.dispatcher.drain();
  CHECK_FALSE(script.dispatcher.run_now(1));
}
