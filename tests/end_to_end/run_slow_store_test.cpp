// A runner whose Redis is far away. Round trips are counted, and nothing is timed.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "support/delaying_proxy.hpp"
#include "support/running.hpp"
#include "support/stores.hpp"

using namespace cronx::test;
using namespace std::chrono_literals;

namespace {

constexpr int few_round_trips = 12;

/// Each run is one line of a record.
std::ptrdiff_t runs_recorded_by(std::string_view request) {
  return std::ranges::distance(std::views::split(request, std::string_view{"\nrun "})) - 1;
}

}  // namespace

TEST_CASE("many jobs that are due at once are claimed together, and all run") {
  constexpr int jobs = 150;
  const TempDir folder;
  const RedisServer redis;
  DelayingProxy proxy{redis, 50ms};
  folder.write("crontab", crontab_of(jobs, "* * * * * * true"));
  const Result result =
      Running{folder, {"-f", "crontab", "--max-runs", "1", "--store", proxy.url()}}.wait();
  CHECK(result.status == 0);
  const auto ended = jobs_in(events_in(result.err, "end"));
  CHECK(ended.size() == jobs);
  CHECK(ended == jobs_in(events_in(result.err, "schedule")));

  const std::vector<std::string> requests = proxy.finish();
  const auto claims = std::ranges::find_if(
      requests, [](const std::string& request) { return runs_recorded_by(request) > 0; });
  REQUIRE(claims != requests.end());
  CHECK(claims - requests.begin() <= few_round_trips);
  CHECK(runs_recorded_by(*claims) == jobs);

  const auto is_good_run = [](const std::string& line) {
    return line.starts_with("run\t") && line.contains("\tok\t");
  };
  const Result status = cronx::test::cronx({"status", "--store", redis.url()});
  CHECK(std::ranges::count_if(lines_of(status.out), is_good_run) == jobs);
}

TEST_CASE("a runner's round trips do not grow with the records of other jobs") {
  const TempDir folder;
  const RedisServer redis;
  std::vector<cronx::store::Update> others;
  for (const int number : std::views::iota(0, 500)) {
    others.push_back({fmt::format("other-{}", number),
                      {cronx::store::request::Register{{"@reboot"}, current_time()}}});
  }
  REQUIRE(StoreClient{redis.url()}.apply(others, current_time()).size() == 500);
  REQUIRE(redis.ask({"hlen", "cronx:jobs"}) == "500");

  // The job lasts long enough for the search for abandoned records to be counted too.
  DelayingProxy proxy{redis, 20ms};
  Running runner{folder, {"@reboot", "--store", proxy.url(), "--", "sleep", "0.6"}};
  CHECK(runner.await("end").at("status") == "0");
  CHECK(runner.wait().status == 0);
  CHECK(proxy.finish().size() <= few_round_trips);
}
