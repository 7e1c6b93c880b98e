// The same cases against every kind of store.

#include "store/store.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>
#include <utility>

#include "support/stores.hpp"

using namespace cronx;
using namespace cronx::store;
using namespace std::chrono_literals;
using std::chrono::days;
using std::chrono::sys_seconds;
using test::contains;
using State = RunReport::State;

namespace {

/// What a test can do to the stores that it opens, with no waiting.
struct World {
  /// Added to the store's clock.
  std::chrono::milliseconds elapsed{};
  bool lose_next_reply = false;
  /// The one process that is alive.
  std::string process{};
};

class Tampered final : public Backend {
public:
  Tampered(std::unique_ptr<Backend> real, World& world, StoreTime start)
      : real_(std::move(real)), world_(world), start_(start) {}

  std::string description() const override { return real_->description(); }
  std::vector<std::string> keys() override { return real_->keys(); }
  std::size_t batch_size() const override { return real_->batch_size(); }
  Snapshot read(std::span<const std::string> keys) override {
    return {real_->read(keys).contents, now()};
  }
  std::vector<Result> update(std::span<const Change> changes) override {
    std::vector<Change> retimed;
    for (const Change& change : changes) {
      retimed.push_back({change.key, [&](const Content& content, StoreTime) {
                           return change.apply(content, now());
                         }});
    }
    std::vector<Result> results = real_->update(retimed);
    if (std::exchange(world_.lose_next_reply, false)) throw StoreError{"the reply was lost"};
    return results;
  }

private:
  StoreTime now() const { return start_ + world_.elapsed; }

  std::unique_ptr<Backend> real_;
  World& world_;
  StoreTime start_;
};

constexpr sys_seconds noon = std::chrono::sys_days{std::chrono::year{2031} / 3 / 5} + 12h;
constexpr ClaimOptions exclusive{.exclusive = true};
constexpr ClaimOptions catching_up{.catching_up = true};
constexpr days year{365};

/// Two runners of the job "job", in a store whose clock stands at `noon` until the test moves it.
template <class Site>
struct Cluster {
  explicit Cluster(const std::string& expression = "* * * * * *") : job{expression} {
    a.register_job("job", job, noon);
    b.register_job("job", job, noon);
  }

  test::StoreClient open() {
    return test::StoreClient{std::make_unique<Tampered>(site.backend(), world, noon),
                             [this](std::string_view process) { return process == world.process; }};
  }
  void go_to(sys_seconds time) { world.elapsed = time - noon; }
  JobReport report(sys_seconds now) { return open().report("job", now).value(); }

  Site site;
  World world;
  JobDefinition job;
  test::StoreClient a = open();
  test::StoreClient b = open();
};

/// A job that is over at once.
Claim fire(test::StoreClient& store, sys_seconds time, ClaimOptions options = exclusive) {
  const Run run = test::new_run(time, time);
  const Claim claim = store.claim("job", run, options);
  if (claim == Claim::won) store.finish("job", run, {0, 1ms});
  return claim;
}

template <class Call>
std::string error_of(const Call& call) {
  try {
    call();
  } catch (const StoreError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace

TEST_CASE_TEMPLATE("a time stays claimed after its run is over", Site, CRONX_STORE_SITES) {
  Cluster<Site> c;
  CHECK(fire(c.a, noon + 4s) == Claim::won);
  CHECK(fire(c.b, noon + 4s) == Claim::taken);
  CHECK(fire(c.a, noon + 4s) == Claim::taken);
  CHECK(fire(c.b, noon + 1s) == Claim::won);  // The faster clock never saw this one.
  CHECK(fire(c.a, noon + 1s) == Claim::taken);
}

TEST_CASE_TEMPLATE("a check for overlap changes nothing", Site, CRONX_STORE_SITES) {
  Cluster<Site> c;
  const auto check = [&] { return c.b.send("job", request::CheckOverlap{}).claim; };
  CHECK(check() == Claim::won);
  REQUIRE(c.a.claim("job", test::new_run(noon + 1s, noon + 1s)) == Claim::won);
  c.go_to(noon + 2s);
  const auto before = test::read_one(*c.site.backend(), "job");
  CHECK(check() == Claim::busy);
  CHECK(test::read_one(*c.site.backend(), "job") == before);

  REQUIRE(c.a.forget("job"));
  CHECK(check() == Claim::won);
  CHECK(c.site.backend()->keys().empty());
}

TEST_CASE_TEMPLATE("a record stops growing, and forgets no claim", Site, CRONX_STORE_SITES) {
  Cluster<Site> c{"* * * * *"};
  for (int minute = 1; minute <= 150; ++minute) {
    c.go_to(noon + minute * 1min);
    REQUIRE(fire(c.a, noon + minute * 1min) == Claim::won);
  }
  for (int minute = 1; minute <= 150; ++minute)
    REQUIRE(fire(c.b, noon + minute * 1min) == Claim::taken);
  CHECK(c.report(noon + 150min).runs.size() == history_length);
  CHECK(c.site.backend()->keys() == std::vector<std::string>{"job"});
  CHECK(test::read_one(*c.site.backend(), "job").value().size() < 5000);
}

TEST_CASE_TEMPLATE("a runner that is ahead takes only its own times", Site, CRONX_STORE_SITES) {
  for (const std::chrono::seconds lead : {7200s, std::chrono::seconds{year}}) {
    Cluster<Site> c{"* * * * *"};
    for (int minute = 1; minute <= 80; ++minute) {
      const sys_seconds time = noon + minute * 1min;
      c.go_to(time);
      REQUIRE(fire(c.a, time + lead) == Claim::won);
      REQUIRE(fire(c.b, time + lead) == Claim::taken);
      REQUIRE(fire(c.b, time) == Claim::won);
    }
  }
}

TEST_CASE_TEMPLATE("claims made a year early do not silence that year", Site, CRONX_STORE_SITES) {
  Cluster<Site> c;
  REQUIRE(fire(c.a, noon + year) == Claim::won);
  c.go_to(noon + year);
  CHECK(fire(c.b, noon + year) == Claim::won);
}

TEST_CASE_TEMPLATE("runners that agree fire once, however wrong the store's clock", Site,
                   CRONX_STORE_SITES) {
  Cluster<Site> c;
  sys_seconds time = noon;
  for (const std::chrono::seconds lead : {-9'000'000s, 3601s, 10'801s, 9'000'000s}) {
    time += 10s;
    c.go_to(time - lead);
    CHECK(fire(c.a, time) == Claim::won);
    c.world.elapsed += 3s;
    CHECK(fire(c.b, time) == Claim::taken);
  }
}

TEST_CASE_TEMPLATE("a store whose clock is hours behind causes no catch-up", Site,
                   CRONX_STORE_SITES) {
  Cluster<Site> c{"0 18 * * *"};
  c.go_to(noon + 2h);
  REQUIRE(fire(c.a, noon + 6h) == Claim::won);
  c.go_to(noon + 12h);
  CHECK_FALSE(c.b.register_job("job", c.job, noon + 16h));
  CHECK_FALSE(c.report(noon + 16h).overdue);
}

TEST_CASE_TEMPLATE("a claim whose reply was lost", Site, CRONX_STORE_SITES) {
  Cluster<Site> c;
  const Run run = test::new_run(noon + 1s, noon + 1s);
  c.world.lose_next_reply = true;
  CHECK_THROWS_AS(c.a.claim("job", run, exclusive), StoreError);
  CHECK(fire(c.b, noon + 1s) == Claim::taken);

  SUBCASE("is won on the next try, and its result is recorded once") {
    CHECK(c.a.claim("job", run, exclusive) == Claim::won);
    c.world.lose_next_reply = true;
    CHECK_THROWS_AS(c.a.finish("job", run, {3, 5ms}), StoreError);
    c.a.finish("job", run, {3, 5ms});
    const auto runs = c.report(noon).runs;
    REQUIRE(runs.size() == 1);
    CHECK(runs[0].run == run);
    CHECK(runs[0].result == RunResult{3, 5ms});
  }
  SUBCASE("is not won if its hold has passed to another") {
    c.world.elapsed = hold_duration;
    REQUIRE(c.b.claim("job", test::new_run(noon + 20s, noon), exclusive) == Claim::won);
    c.world.elapsed += 1s;
    CHECK(c.a.claim("job", run, exclusive) == Claim::busy);
  }
  SUBCASE("can be released, and is then a run that could not be started") {
    c.a.release("job", run);
    CHECK(c.report(noon).runs.at(0).result == RunResult{126});
    CHECK(fire(c.b, noon + 1s) == Claim::taken);
    CHECK(fire(c.b, noon + 2s) == Claim::won);
  }
}

TEST_CASE_TEMPLATE("a hold lasts while it is renewed", Site, CRONX_STORE_SITES) {
  Cluster<Site> c;
  const Run run = test::new_run(noon + 1s, noon + year);
  REQUIRE(c.a.claim("job", run, exclusive) == Claim::won);
  CHECK(fire(c.b, noon + 2s) == Claim::again);
  for (int renewal = 0; renewal < 20; ++renewal) {
    c.world.elapsed += renewal_interval;
    c.a.renew("job", run);
  }
  CHECK(fire(c.b, noon + 100s) == Claim::busy);
  CHECK(fire(c.b, noon + year) == Claim::busy);
  CHECK(c.b.claim("job", test::new_run(std::nullopt, noon), exclusive) == Claim::busy);
  CHECK(c.report(noon + 160s).runs.at(0).state == State::running);
  CHECK_FALSE(c.report(noon + 160s).overdue);  // A skipped time has been dealt with.

  SUBCASE("and binds only exclusive claims") { CHECK(fire(c.b, noon + 101s, {}) == Claim::won); }
  SUBCASE("and ends with the run") {
    c.a.finish("job", run, {});
    CHECK(fire(c.b, noon + 100s) == Claim::won);
  }
  SUBCASE("and ends by itself") {
    c.world.elapsed += hold_duration - 1ms;
    CHECK(fire(c.b, noon + 119s) == Claim::busy);
    c.world.elapsed += 1ms;
    CHECK(c.report(noon).runs.at(0).state == State::lost);
    CHECK(fire(c.b, noon + 120s) == Claim::won);
  }
  SUBCASE("and does not outlive a store's clock that is set back") {
    c.world.elapsed -= 1h;
    CHECK(fire(c.b, noon + 101s) == Claim::won);
  }
}

TEST_CASE_TEMPLATE("a long run outlasts the history of short ones", Site, CRONX_STORE_SITES) {
  Cluster<Site> c;
  const Run run = test::new_run(std::nullopt, noon);
  REQUIRE(c.a.claim("job", run) == Claim::won);
  for (int second = 1; second <= 30; ++second) fire(c.b, noon + second * 1s, {});
  CHECK(c.report(noon).runs.back().run == run);
  c.a.finish("job", run, {1, 30s});
  CHECK(c.report(noon).runs.front().state == State::failed);
}

TEST_CASE_TEMPLATE("a result that comes late does not pass for the latest", Site,
                   CRONX_STORE_SITES) {
  Cluster<Site> c;
  const Run run = test::new_run(noon, noon);
  REQUIRE(c.a.claim("job", run, exclusive) == Claim::won);
  c.go_to(noon + 30s);
  REQUIRE(fire(c.b, noon + 30s) == Claim::won);
  c.go_to(noon + 33s);
  SUBCASE("if it ended before the other began") {
    c.a.finish("job", run, {1, 5s});
    CHECK(health_of(c.report(noon + 33s)).state == Health::State::ok);
    CHECK(c.report(noon + 33s).runs.at(1).result == RunResult{1, 5s});
  }
  SUBCASE("unless it is") {
    c.a.finish("job", run, {1, 33s});
    CHECK(health_of(c.report(noon + 33s)).state == Health::State::failed);
  }
}

TEST_CASE_TEMPLATE("catching up", Site, CRONX_STORE_SITES) {
  Cluster<Site> c{"0 * * * *"};
  CHECK_FALSE(c.a.register_job("job", c.job, noon + 59min));  // A new job has missed nothing.
  const sys_seconds now = noon + 5h + 30min;
  c.go_to(now);

  SUBCASE("is for the latest time, once between replicas") {
    CHECK(c.a.register_job("job", c.job, now) == noon + 5h);
    CHECK(c.b.register_job("job", c.job, now) == noon + 5h);
    CHECK(fire(c.a, noon + 5h, catching_up) == Claim::won);
    CHECK(fire(c.b, noon + 5h, catching_up) == Claim::taken);
    CHECK_FALSE(c.b.register_job("job", c.job, now));
  }
  SUBCASE("is once though the replicas' clocks lie on both sides of a time") {
    CHECK(c.a.register_job("job", c.job, noon + 6h + 1s) == noon + 6h);
    CHECK(c.b.register_job("job", c.job, noon + 6h - 1s) == noon + 5h);
    CHECK(fire(c.a, noon + 6h, catching_up) == Claim::won);
    CHECK(c.b.claim("job", test::new_run(noon + 5h, noon + 6h - 1s), catching_up) == Claim::taken);
  }
  SUBCASE("is not spoilt by a runner that is a year ahead") {
    c.b.register_job("job", c.job, now + year);
    fire(c.b, noon + year);
    CHECK(c.a.register_job("job", c.job, now) == noon + 5h);
    CHECK(c.report(now).overdue == noon + 5h);
  }
  SUBCASE("leaves times that were passed over") {
    c.b.pass_over("job", noon + 5h, Passed::paused);
    CHECK_FALSE(c.a.register_job("job", c.job, now));
    CHECK(c.a.register_job("job", c.job, now + 1h) == noon + 6h);
    c.b.pass_over("job", noon + 6h, Passed::skipped);
    CHECK_FALSE(c.a.register_job("job", c.job, now + 1h));
    CHECK(fire(c.a, noon + 6h) == Claim::won);
  }
  SUBCASE("starts afresh with a new schedule") {
    CHECK_FALSE(c.a.register_job("job", {"15 * * * *"}, now));
  }
  SUBCASE("survives a new spelling of the schedule") {
    CHECK(c.a.register_job("job", {.expression = "@hourly", .zone = "Etc/UTC"}, now) == noon + 5h);
  }
  SUBCASE("stops at --until") {
    c.job.until = noon + 2h;
    CHECK(c.a.register_job("job", c.job, now) == noon + 2h);
  }
}

TEST_CASE_TEMPLATE("a wrong clock does not move the day that a job began", Site,
                   CRONX_STORE_SITES) {
  Cluster<Site> c{"0 * * * *"};
  c.a.register_job("ahead", c.job, noon + year);
  CHECK_FALSE(c.b.register_job("ahead", c.job, noon));
  CHECK(c.b.register_job("ahead", c.job, noon + 90min) == noon + 1h);

  c.a.register_job("job", c.job, noon - year);
  CHECK_FALSE(c.b.register_job("job", c.job, noon + 1min));
}

TEST_CASE_TEMPLATE("a time is overdue after a minute and the jitter", Site, CRONX_STORE_SITES) {
  Cluster<Site> c{"0 * * * *"};
  CHECK_FALSE(c.report(noon + 1h + 59s).overdue);
  CHECK(c.report(noon + 1h + 60s).overdue == noon + 1h);
  c.job.jitter = 5min;
  c.a.register_job("job", c.job, noon);
  CHECK_FALSE(c.report(noon + 1h + 5min + 59s).overdue);
  CHECK(c.report(noon + 1h + 6min).overdue == noon + 1h);
  c.go_to(noon + 2h);
  fire(c.a, noon + 2h);
  CHECK_FALSE(c.report(noon + 2h).overdue);
}

TEST_CASE_TEMPLATE("a report follows the job's dialect, seed and zone", Site, CRONX_STORE_SITES) {
  Cluster<Site> c;
  const JobDefinition hashed{.expression = "H H * * *", .seed = "backup", .zone = "Asia/Kolkata"};
  c.a.register_job("job", hashed, noon);
  CHECK(c.report(noon).next ==
        Schedule::parse("H H * * *", {.seed = "backup"}).next(noon, Zone::named("Asia/Kolkata")));

  c.a.register_job("job", {.expression = "0 0 6 ? * 2", .dialect = Dialect::quartz}, noon);
  CHECK(c.report(noon).next == noon + days{4} + 18h);

  c.a.register_job("job", {.expression = "0 6 * * *", .until = noon + 1h}, noon);
  CHECK_FALSE(c.report(noon).next);
  CHECK_FALSE(c.report(noon + year).overdue);
}

TEST_CASE_TEMPLATE("any bytes can name a job", Site, CRONX_STORE_SITES) {
  Cluster<Site> c;
  const std::string long_name(100'000, 'x');
  std::vector<std::string> names{
      "",      ".",       "..",           "../../out", "/",         "a/b", "a%2Fb", "a b\n",
      "-",     "*",       "Job",          "\xff\x1b",  {"a\0b", 3}, "a",   "%s%n",  "{x}",
      "a.job", long_name, long_name + "y"};
  for (const std::string& name : names) {
    c.a.register_job(name, c.job, noon);
    CHECK(c.a.claim(name, test::new_run(noon + 1s, noon), exclusive) == Claim::won);
  }
  names.emplace_back("job");
  std::ranges::sort(names);
  std::vector<std::string> listed;
  for (const JobReport& job : c.b.reports(noon)) listed.push_back(job.name);
  CHECK(listed == names);
}

TEST_CASE_TEMPLATE("a bad record is reported, kept, and stops only its own job", Site,
                   CRONX_STORE_SITES) {
  Cluster<Site> c;
  const std::string good = test::read_one(*c.site.backend(), "job").value();
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "is damaged"},
      {"garbage", "is damaged"},
      {good.substr(0, good.size() / 2), "is damaged"},
      {encode_record({.name = "other"}), "belongs to another job"},
      {"cronx-record 2\nanything\n", "has format version 2"}};
  for (const auto& bad : cases) {
    test::plant_record(c.site, "job", bad.first);
    CHECK(contains(error_of([&] { fire(c.a, noon + 1s); }), bad.second));
    CHECK(contains(error_of([&] { c.open().register_job("job", c.job, noon); }), bad.second));
    CHECK(contains(c.report(noon).problem, bad.second));
    CHECK_NOTHROW(c.open().register_job("other", c.job, noon));
    CHECK(test::read_one(*c.site.backend(), "job") == bad.first);
  }
  CHECK(c.b.forget("job"));
  CHECK_FALSE(c.b.forget("job"));
  CHECK(fire(c.a, noon + 1s) == Claim::reset);
  CHECK(fire(c.a, noon + 2s) == Claim::won);
}

TEST_CASE_TEMPLATE("a store that has lost data gives no time twice", Site, CRONX_STORE_SITES) {
  Cluster<Site> c;
  fire(c.a, noon + 1s);
  fire(c.b, noon + 1s);
  const std::string older = encode_record({.name = "job", .job = c.job, .since = noon});
  c.go_to(noon + 5s);
  REQUIRE(fire(c.a, noon + 5s) == Claim::won);
  SUBCASE("it is empty") { c.open().forget("job"); }
  SUBCASE("it has gone back") { test::plant_record(c.site, "job", older); }
  SUBCASE("a new runner has filled it") {
    c.open().forget("job");
    c.open().register_job("job", c.job, noon + 5s);
  }

  // The second runner's clock is 3 s slow, so it has yet to ask for that time.
  CHECK(fire(c.b, noon + 2s) == Claim::reset);
  c.go_to(noon + 8s);
  CHECK(fire(c.b, noon + 5s) == Claim::reset);
  CHECK(fire(c.b, noon + 6s) == Claim::won);
  CHECK(fire(c.a, noon + 6s) == Claim::taken);
  CHECK(c.report(noon).definition == c.job);
}

TEST_CASE_TEMPLATE("a loss that is found before a time does not cost that time", Site,
                   CRONX_STORE_SITES) {
  Cluster<Site> c{"0 * * * *"};
  c.open().forget("job");
  c.go_to(c.a.now = noon + 1h - 3s);
  c.a.send("job", request::Verify{});
  c.go_to(noon + 1h);
  CHECK(fire(c.b, noon + 1h) == Claim::won);
}

TEST_CASE_TEMPLATE("a loss that a wrong clock finds silences no one", Site, CRONX_STORE_SITES) {
  Cluster<Site> c;
  c.open().forget("job");
  CHECK(fire(c.a, noon + year) == Claim::reset);
  c.go_to(noon + 1s);
  CHECK(fire(c.b, noon + 1s) == Claim::won);
  CHECK(fire(c.a, noon + 2s) == Claim::won);  // Its clock has been corrected.
}

TEST_CASE_TEMPLATE("a job that outlives its runner still counts as running", Site,
                   CRONX_STORE_SITES) {
  Cluster<Site> c;
  Run run = test::new_run(noon + 1s, noon + 1s);
  REQUIRE(c.a.claim("job", run, exclusive) == Claim::won);
  run.process = c.world.process = "41.7";
  c.a.renew("job", run);
  c.go_to(noon + 1h);
  CHECK(fire(c.b, noon + 1h) == Claim::busy);
  CHECK(c.report(noon + 1h).runs.at(0).state == State::running);
  c.world.process = "41.8";
  CHECK(c.report(noon + 1h).runs.at(0).state == State::lost);
  CHECK(fire(c.b, noon + 1h + 1s) == Claim::won);
}

TEST_CASE_TEMPLATE("the runners that claim times decide the schedule", Site, CRONX_STORE_SITES) {
  Cluster<Site> c;
  test::StoreClient visitor = c.open();
  visitor.send("job", request::Register{{"@yearly"}, noon, false});
  CHECK(c.report(noon).definition == c.job);

  visitor.register_job("job", {"@yearly"}, noon);
  CHECK(c.report(noon).definition.expression == "@yearly");
  fire(c.a, noon + 1s);
  CHECK(c.report(noon).definition == c.job);
}

TEST_CASE_TEMPLATE("a job is paused for as long as a runner passes over its times", Site,
                   CRONX_STORE_SITES) {
  Cluster<Site> c{"0 * * * *"};
  const auto state_at = [&](sys_seconds time) { return health_of(c.report(time)).state; };
  c.a.pass_over("job", noon + 1h, Passed::paused);
  CHECK(state_at(noon + 90min) == Health::State::paused);
  CHECK(health_of(c.report(noon + 90min)).is_healthy());
  CHECK(state_at(noon + 2h + 1min) == Health::State::overdue);

  SUBCASE("and not once it has resumed") { c.a.send("job", request::Resume{}); }
  SUBCASE("and not if another runs them") { fire(c.b, noon + 1h); }
  CHECK(state_at(noon + 90min) == Health::State::ok);
}

TEST_CASE_TEMPLATE("a run that has lasted far too long and blocks others is stuck", Site,
                   CRONX_STORE_SITES) {
  Cluster<Site> c{"* * * * *"};
  Run run = test::new_run(noon + 1min, noon + 1min);
  std::chrono::seconds limit = 10min;
  bool causes_skips = true;
  SUBCASE("after ten minutes") {}
  SUBCASE("after three times its longest run") {
    c.a.finish("job", test::new_run(std::nullopt, noon), {0, 1h});
    limit = 3h;
  }
  SUBCASE("but not with a timeout") { run.has_timeout = true; }
  SUBCASE("but not without a skip") { causes_skips = false; }

  c.go_to(noon + 1min);
  REQUIRE(c.a.claim("job", run, exclusive) == Claim::won);
  if (causes_skips) c.a.pass_over("job", noon + 2min, Passed::skipped);
  const auto is_stuck_after = [&](std::chrono::seconds age) {
    c.go_to(noon + 1min + age);
    c.a.renew("job", run);
    return health_of(c.report(noon + 1min + age)).state == Health::State::stuck;
  };
  CHECK_FALSE(is_stuck_after(limit));
  CHECK(is_stuck_after(limit + 1s) == (causes_skips && !run.has_timeout));
}

TEST_CASE_TEMPLATE("a batch has a result for each job, and a bad record fails alone", Site,
                   CRONX_STORE_SITES) {
  Cluster<Site> c;
  std::vector<Update> updates;
  for (int number = 0; number < 40; ++number) {
    const std::string name = "job" + std::to_string(number);
    updates.push_back(
        {name,
         {request::Register{c.job, noon}, request::ClaimRun{test::new_run(noon + 1s, noon)}}});
  }
  test::plant_record(c.site, "job7", "rubbish");
  c.b.register_job("job9", c.job, noon);
  REQUIRE(c.b.claim("job9", test::new_run(noon + 1s, noon)) == Claim::won);

  const std::vector<Replies> replies = c.a.apply(updates, noon);
  CHECK(contains(replies.at(7).error(), "\"job7\" is damaged"));
  CHECK(replies.at(9)->at(1).claim == Claim::taken);
  CHECK(std::ranges::count_if(replies, [](const Replies& each) {
          return each && each->at(1).claim == Claim::won;
        }) == 38);
  CHECK(c.b.reports(noon).size() == 41);
}

TEST_CASE_TEMPLATE("records of jobs that nobody runs are removed in the end", Site,
                   CRONX_STORE_SITES) {
  Cluster<Site> c;
  c.a.register_job("leap", {"0 0 29 2 *"}, noon);
  c.go_to(noon + days{399});
  c.open().register_job("new", c.job, noon + 10 * year);
  c.open().remove_abandoned(1);
  CHECK(c.a.reports(noon).size() == 3);
  c.go_to(noon + days{401});
  c.open().remove_abandoned(1);
  CHECK(c.site.backend()->keys().size() == 2);
  CHECK_FALSE(c.a.report("job", noon));
}

TEST_CASE_TEMPLATE("eight runners race for every time", Site, CRONX_STORE_SITES) {
  const Site site;
  const sys_seconds start = test::current_time();
  std::array<std::atomic<int>, 60> wins{};
  const auto patiently = [](const auto& call) {
    while (error_of(call) != "no error")
      std::this_thread::yield();  // A loaded machine can time out.
  };
  const auto race = [&](std::size_t offset) {
    test::StoreClient store{site.location()};
    patiently([&] { store.register_job("job", {"* * * * * *"}, start); });
    for (std::size_t step = 0; step < wins.size(); ++step) {
      const std::size_t second = (step + offset) % wins.size();
      const Run run = test::new_run(start + std::chrono::seconds{second}, start);
      Claim claim{};
      patiently([&] { claim = store.claim("job", run); });
      if (claim != Claim::won) continue;
      ++wins.at(second);
      patiently([&] { store.finish("job", run, {}); });
    }
  };
  {
    std::array<std::jthread, 8> runners;
    for (std::size_t index = 0; index < runners.size(); ++index)
      runners.at(index) = std::jthread{race, index % 4};
  }
  for (const auto& count : wins) CHECK(count.load() == 1);
}

TEST_CASE_TEMPLATE("a writer that freezes mid-change blocks no one and undoes nothing", Site,
                   CRONX_STORE_SITES) {
  const Site site;
  const auto append = [](char letter) {
    return [letter](const Backend::Content& content, StoreTime) {
      return content.value_or("") + letter;
    };
  };
  int calls = 0;
  test::update_one(*site.backend(), "key", [&](const Backend::Content& content, StoreTime now) {
    if (++calls == 1) test::update_one(*site.backend(), "key", append('b'));
    return append('a')(content, now);
  });
  CHECK(test::read_one(*site.backend(), "key") == "ba");
}

TEST_CASE_TEMPLATE("a store's clock runs", Site, CRONX_STORE_SITES) {
  const Site site;
  const auto backend = site.backend();
  const auto time_of_change = [&] {
    StoreTime time;
    test::update_one(*backend, "key", [&](const Backend::Content&, StoreTime now) {
      time = now;
      return "same";
    });
    return time;
  };
  const StoreTime first = time_of_change();
  std::this_thread::sleep_for(200ms);
  CHECK(time_of_change() - first >= 100ms);
  CHECK(backend->read({}).now - first >= 100ms);
}
