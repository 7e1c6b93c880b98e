#include <doctest/doctest.h>

#include <algorithm>
#include <array>

#include <cronx/error.hpp>
#include <cronx/job_options.hpp>
#include <cronx/time.hpp>

using namespace cronx;
using namespace std::chrono_literals;

namespace {

JobOptions with(std::initializer_list<JobSetting> settings) {
  JobOptions options;
  for (const JobSetting& setting : settings) apply(options, setting, Zone::named("+05:30"), {});
  return options;
}

ParseError refusal(const JobSetting& setting) {
  try {
    with({setting});
  } catch (const ParseError& error) {
    return error;
  }
  return ParseError{"accepted"};
}

}  // namespace

TEST_CASE("each job option sets its member") {
  const std::initializer_list<JobSetting> all{{"name", "backup"},
                                              {"overlap", "Replace"},
                                              {"missed", "skip"},
                                              {"timeout", "10m"},
                                              {"kill-after", "3"},
                                              {"retries", "010"},
                                              {"retry-delay", "5ms"},
                                              {"jitter", "1m"},
                                              {"now"},
                                              {"max-runs", "7"},
                                              {"until", "2027-03-14"},
                                              {"paused", "true"},
                                              {"on-success", "a"},
                                              {"on-failure", "b"},
                                              {"cwd", "c"},
                                              {"env-file", "d"},
                                              {"ping", "env:E"},
                                              {"ping-output"},
                                              {"lock"},
                                              {"catch-up"}};
  CHECK(all.size() == job_option_infos().size());
  CHECK(with(all) == JobOptions{"backup",
                                Overlap::replace,
                                Missed::skip,
                                10min,
                                3s,
                                10,
                                5ms,
                                1min,
                                true,
                                7,
                                parse_time("2027-03-14T23:59:59+05:30", {}, {}),
                                true,
                                "a",
                                "b",
                                true,
                                true,
                                "c",
                                "d",
                                "env:E",
                                true});
}

TEST_CASE("a later setting can undo a default") {
  CHECK(with({{"timeout", "1s"}, {"timeout", "0"}, {"paused"}, {"paused", "false"}}) ==
        JobOptions{});
  CHECK(with({{"catch-up"}}).lock);
  CHECK(with({{"catch-up"}, {"lock", "false"}}) == JobOptions{});
}

TEST_CASE("a bad setting is refused by name") {
  const auto message = [](const JobSetting& setting) {
    return std::string{refusal(setting).what()};
  };
  CHECK(message({"overlap", "que"}) ==
        "overlap: \"que\" is not one of skip, queue, allow, replace");
  CHECK(message({"max-runs", "0"}) == "max-runs: \"0\" is not a whole number of 1 or more");
  CHECK(message({"retries", "2x"}) == "retries: \"2x\" is not a whole number of 0 or more");
  CHECK(message({"retries", "99999999999"}) ==
        "retries: \"99999999999\" is not between 0 and 2147483647");
  CHECK(message({"paused", "maybe"}) == "paused: \"maybe\" is not true or false");
  CHECK(message({"timeout"}) == "timeout needs a value, as in timeout=DURATION");
  CHECK(message({"name", ""}) == "name: a name cannot be empty");
  CHECK(message({"jitter", "soon"}).starts_with("jitter: "));
  CHECK(refusal({"timout", "1s"}).fix() == "timeout");
  CHECK(refusal({"overlap", "replac"}).fix() == "replace");
}

TEST_CASE("a choice lists its words, and each word means its own value") {
  const auto infos = job_option_infos();
  const JobOptionInfo& overlap = *std::ranges::find(infos, "overlap", &JobOptionInfo::name);
  CHECK(overlap.value_name == "skip|queue|allow|replace");
  CHECK(std::ranges::equal(overlap.choices, std::array{"skip", "queue", "allow", "replace"}));
  CHECK(with({{"overlap", "allow"}, {"overlap", "skip"}}).overlap == Overlap::skip);
  CHECK(with({{"overlap", "queue"}}).overlap == Overlap::queue);
  CHECK(with({{"overlap", "allow"}}).overlap == Overlap::allow);
  CHECK(with({{"missed", "skip"}, {"missed", "once"}}).missed == Missed::once);
}
