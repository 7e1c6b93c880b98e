// Dialects, convert and diff.

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cronx/cronx.hpp>

#include "support/schedules.hpp"

namespace cronx::test {
namespace {

using enum Dialect;
using std::chrono::sys_seconds;

std::string joined(const Conversion& conversion) {
  return conversion.refusal.empty() ? fmt::format("{}", fmt::join(conversion.expressions, " | "))
                                    : conversion.refusal;
}

TEST_CASE("each dialect reads text its own way") {
  const std::tuple<Dialect, const char*, const char*> cases[] = {
      {vixie, "0 0 */2 * 1", "0 0 */2 * 1"},
      {node_cron, "0 0 13 * 5", "0 0 13 * +5"},
      {node_cron, "0 5 * * * *", "5 * * * *"},
      {kubernetes, "0 0 */10 * 1", "0 0 1-31/10 * 1"},
      {kubernetes, "0 0 */1 * 1", "0 0 * * 1"},
      {kubernetes, "? 0 * * 1/2", "* 0 * * 1,3,5"},
      {github, "20/15 0 1 * 1", "20,35,50 0 1 * 1"},
      {spring, "0 0 0 * * */2", "0 0 * * 0,1,3,5"},
      {spring, "0 0 0 * * SUN-TUE,FRI-SUN", "0 0 * * 0-2,5,6"},
      {quartz, "0 0 12 ? * 2-6", "0 12 * * 1-5"},
      {quartz, "0 /20 0 ? * L", "0,20,40 0 * * 6"},
      {quartz, "0 0 0 ? JAN/3 6#3 2030", "0 0 0 * 1 5#3 2030"},
      {aws, "0 12 ? * 6L 2030", "0 0 12 * * 5L 2030"},
      {supercronic, "0 5 * * * *", "0 5 * * *"},
      {supercronic, "0 0 */1 * 1", "0 0 * * *"},
      {supercronic, "0 0 * * 0-7", "0 0 * * 0"},
      {cronie, "0 0 */2 * 1", "0 0 */2 * 1"},
      {cronie, "7~7 0 * * 7", "7 0 * * 0"},
      {busybox, "0 0 */10 * *", "0 0 10,20,30 * *"},
      {busybox, "0 0 28-4/2 * *", "0 0 2,4,28,30 * *"},
      {busybox, "0 22-2 * * FRI-MON", "0 0-2,22,23 * * 0,1,5,6"},
      {busybox, "0 0 */10 * 1", "0 0 10,20,30 * 1"},
      {busybox, "0 0 13 * 0-6", "0 0 13 * *"},
      {busybox, "0 0 */1 * 1", "0 0 * * 1"},
      {busybox, "0 0 1-31 * 1", "0 0 * * *"},
  };
  for (const auto& [dialect, text, meant] : cases)
    CHECK(to_expression(Schedule::parse(text, {.dialect = dialect})) == meant);
}

TEST_CASE("each dialect refuses what its scheduler refuses") {
  const std::pair<Dialect, std::vector<const char*>> cases[] = {
      {vixie,
       {"0 0 0 * * *", "5/20 * * * *", "0 22-2 * * *", "0 0 L * *", "0 0 ? * 1", "0 0 * * monday",
        "@DAILY", "@every 1m", "H * * * *"}},
      {node_cron,
       {"5/20 * * * *", "0 0 0 * * * 2030", "0 0 L-3W * *", "0 0 * * FRI#L", "0 0 13 * +5",
        "@reboot"}},
      {kubernetes,
       {"0 0 * * 7", "0 22-2 * * *", "0 0 L * *", "@reboot", "CRON_TZ=UTC 0 6 * * *",
        "TZ=UTC @daily", "@every 1d", "@every 90", "cron(0 0 * * ? *)"}},
      {cronie,
       {"H * * * *", "~/5 * * * *", "20~5 * * * *", "5/20 * * * *", "0 22-2 * * *",
        "0 0 * * monday"}},
      {busybox,
       {"0 0 * * 7", "0 0 * * 5-7", "5/20 * * * *", "0 0 */32 * *", "0 0 0 * *", "~ * * * *"}},
      {github, {"0 0 * * 7", "@daily", "*/60 * * * *", "0 0 ? * 1", "TZ=UTC 0 0 * * *"}},
      {spring, {"0 0 * * *", "0 0 22-2 * * *", "0 0 0 L-0 * *"}},
      {quartz,
       {"0 0 0 * * *", "0 0 0 ? * ?", "0 0 0 ? * 0", "0 0 0 ? * 2#1,2#3", "0 0 0 ? 2-JUN *",
        "@daily"}},
      {aws, {"0 0 * * ?", "0 0 * * * *", "cron(0 0 * * ? *"}},
      {supercronic, {"0 0 * * 5-7", "0 0 L-1 * *", "@midnight", "0 0 1 1 * 2100"}},
  };
  for (const auto& [dialect, texts] : cases) {
    for (const std::string text : texts) {
      CAPTURE(text);
      CHECK_FALSE(Schedule::try_parse(text, {.dialect = dialect}));
    }
  }
  const ParseError error =
      error_from([] { return Schedule::parse("5/20 * * * *", {.dialect = vixie}); });
  CHECK(
      std::string{error.what()} ==
      R"(minute: "5/20" cannot be used: vixie has no step after a single value; it is valid with --dialect cron or kubernetes)");
  CHECK(error.fix() == "5-59/20 * * * *");
}

TEST_CASE("each dialect has its own daylight saving") {
  const auto next = [](Dialect dialect, const char* text, const char* after) {
    return times_of(Schedule::parse(text, {.dialect = dialect}), after, 2,
                    Zone::named("America/New_York"));
  };
  CHECK(next(node_cron, "30 2 * * *", "2027-03-14") ==
        "2027-03-15T02:30:00-04:00 2027-03-16T02:30:00-04:00");
  CHECK(next(node_cron, "30 * * * *", "2027-11-07T05:00Z") ==
        "2027-11-07T01:30:00-04:00 2027-11-07T02:30:00-05:00");
  CHECK(next(kubernetes, "30 1 * * *", "2027-11-07") ==
        "2027-11-07T01:30:00-04:00 2027-11-07T01:30:00-05:00");
  CHECK(next(quartz, "0 30 * * * ?", "2027-11-07T05:00Z") ==
        "2027-11-07T01:30:00-05:00 2027-11-07T02:30:00-05:00");
  CHECK(next(busybox, "30 2 * * *", "2027-03-14") ==
        "2027-03-15T02:30:00-04:00 2027-03-16T02:30:00-04:00");
  CHECK(next(github, "30 2 * * *", "2027-03-14") ==
        "2027-03-14T03:00:00-04:00 2027-03-15T02:30:00-04:00");
}

TEST_CASE("Spring's W has no day when it meets a Sunday that ends the month") {
  const Schedule schedule = Schedule::parse("0 0 0 31W * ?", {.dialect = spring});
  CHECK(times_of(schedule, "2027-01-01", 1) == "2027-03-31T00:00:00+00:00");
  CHECK(explain(schedule).ends_with(", skipping a month that ends on that date with a Sunday"));
  CHECK_THROWS_WITH_AS(to_expression(schedule),
                       "cron has no W that treats a Sunday at the end of a month that way",
                       std::domain_error);
}

TEST_CASE("conversions") {
  const std::tuple<const char*, Dialect, const char*> cases[] = {
      {"30 9 * * 1-5", quartz, "0 30 9 ? * MON-FRI"},
      {"30 9 * * 1-5", aws, "cron(30 9 ? * MON-FRI *)"},
      {"30 0 9 * * *", supercronic, "30 0 9 * * * *"},
      {"0 22-1 * * 7", kubernetes, "0 0,1,22,23 * * 0"},
      {"0 0 13 * 5", quartz, "0 0 0 13 * ? | 0 0 0 ? * FRI"},
      {"0 0 13 * 5", node_cron, "0 0 13 * * | 0 0 1-12,14-31 * 5"},
      {"0 0 1-7 * +MON", quartz, "0 0 0 ? * MON#1"},
      {"0 0 * * MON#1", vixie, "0 0 */32,1-7 * 1"},
      {"0 0 1,L * *", quartz, "0 0 0 1 * ? | 0 0 0 L * ?"},
      {"0 0 L 3,4 *", github, "0 0 30 4 * | 0 0 31 3 *"},
      {"@every 90m", vixie, "0 */3 * * * | 30 1-22/3 * * *"},
      {"CRON_TZ=Asia/Tokyo 0 6 * * *", kubernetes, "0 6 * * *"},
      {"CRON_TZ=+09:00 0 6 * * *", kubernetes, "kubernetes has no offset or rule as a zone"},
      {"CRON_TZ=+00:00 0 6 * * *", github, "0 6 * * *"},
      {"0 0 */2 * *", busybox, "0 0 1-31/2 * *"},
      {"0 0 L * *", vixie, "vixie has no L, W or #"},
      {"0 0 13 * +5", kubernetes, "kubernetes has no way to ask for both a date and a weekday"},
      {"* * * * * *", vixie, "vixie has no seconds"},
      {"*/2 * * * *", github, "github has no runs that close together"},
      {"@every 11m", spring,
       "spring has no @every counted from 1970, and fields cannot keep this beat"},
  };
  for (const auto& [text, target, expected] : cases)
    CHECK(joined(convert(Schedule::parse(text), target)) == expected);

  const std::pair<const char*, const char*> timers[] = {
      {"*/15 9-17 * * 1-5", "Mon..Fri *-*-* 09..17:00/15:00"},
      {"0 2/6 * * *", "*-*-* 02..20/6:00:00"},
      {"CRON_TZ=Asia/Kolkata 0 0 13 * 5",
       "*-*-13 00:00:00 Asia/Kolkata | Fri *-*-* 00:00:00 Asia/Kolkata"},
      {"0 18 LW * *", "Mon..Fri *-*~01 18:00:00 | Fri *-*~02,03 18:00:00"},
      {"0 0 * * 5L", "Fri *-*~01..07 00:00:00"},
      {"0 0 L,L-7,L-14,L-21 * *", "*-*~01,08,15 00:00:00 | *-*~22 00:00:00"},
      {"@reboot", "systemd has no @reboot"}};
  for (const auto& [text, expected] : timers)
    CHECK(joined(convert_to_systemd(Schedule::parse(text))) == expected);
}

TEST_CASE("a conversion has a caveat only where its schedule is affected") {
  const auto caveats = [](const char* text, Dialect target, const char* zone) {
    const ConvertOptions options{Zone::named(zone), instant("2027-01-01")};
    return fmt::format("{}",
                       fmt::join(convert(Schedule::parse(text), target, options).caveats, " | "));
  };
  CHECK(caveats("30 2 * * *", node_cron, "Europe/Berlin") ==
        "when daylight saving jumps over 02:30 in Europe/Berlin, node-cron skips it, where the "
        "original fires at the jump");
  CHECK(caveats("30 1 * * *", kubernetes, "America/New_York") ==
        "when daylight saving repeats 01:30 in America/New_York, kubernetes fires at both passes, "
        "where the original fires at the first pass");
  CHECK(caveats("CRON_TZ=Asia/Tokyo 30 2 * * *", kubernetes, "Europe/Berlin") ==
        "set spec.timeZone to Asia/Tokyo");
  CHECK(caveats("30 2 * * *", vixie, "Europe/Berlin").empty());
  CHECK(caveats("0 9 * * *", quartz, "Europe/Berlin").empty());
  CHECK(caveats("30 2 * * MON", quartz, "Europe/Berlin").empty());
  CHECK(caveats("30 2 * * *", quartz, "UTC").empty());
  CHECK(caveats("0 2,3 * * *", node_cron, "Europe/Berlin").empty());
}

TEST_CASE("each dialect has a name that reads back") {
  CHECK(dialect_names ==
        std::array<std::string_view, 19>{"cron", "vixie", "node-cron", "kubernetes", "github",
                                         "spring", "quartz", "aws", "supercronic", "cronie",
                                         "busybox", "cloudflare", "vercel", "azure", "jenkins",
                                         "npm-cron", "croniter", "pg_cron", "systemd"});
  for (const Dialect dialect : all_dialects) CHECK(dialect_named(name_of(dialect)) == dialect);
  CHECK(dialect_named("Node-Cron") == Dialect::node_cron);
  CHECK_FALSE(dialect_named("node_cron"));
}

TEST_CASE("a conversion that succeeds has the same times in UTC") {
  Dice dice{3};
  int converted = 0;
  for (int round = 0; round < 1200; ++round) {
    const std::string expression = random_expression(dice);
    const auto target = dice.pick(all_dialects);
    const Schedule schedule = Schedule::parse(expression);
    const Conversion conversion = convert(schedule, target);
    INFO(expression, " to ", name_of(target).data(), ": ", joined(conversion));
    REQUIRE(conversion.expressions.empty() != conversion.refusal.empty());
    if (conversion.expressions.empty()) continue;
    ++converted;
    std::vector<Schedule> parts;
    parts.reserve(conversion.expressions.size());
    for (const std::string& text : conversion.expressions)
      parts.push_back(Schedule::parse(text, {.dialect = target}));
    sys_seconds after = instant("2027-01-01");
    for (int probe = 0; probe < 200; ++probe) {
      sys_seconds earliest = sys_seconds::max();
      for (const Schedule& part : parts)
        earliest = std::min(earliest, part.next(after, {}).value_or(earliest));
      REQUIRE(earliest == schedule.next(after, {}).value_or(sys_seconds::max()));
      if (earliest == sys_seconds::max()) break;
      after = earliest + std::chrono::seconds{dice.chance(30) ? 0 : dice.between(0, 20 * 86400)};
    }
  }
  CHECK(converted > 700);
}

TEST_CASE("first_difference is exact however far off the difference is") {
  const Zone zone = Zone::named("America/New_York");
  const auto parting = [&](const char* a, const char* b) {
    const auto difference =
        first_difference(Schedule::parse(a), Schedule::parse(b), instant("2027-01-01"), zone);
    return difference ? format_time(difference->time, zone) +
                            (difference->first_fires ? " first" : " second")
                      : "same";
  };
  CHECK(parting("*/15 * * * *", "0,15,30,45 * * * *") == "same");
  CHECK(parting("* * * * * *", "@every 1s") == "same");
  CHECK(parting("0 0 1-7 * +MON", "0 0 * * MON#1") == "same");
  CHECK(parting("0 0 30 2 *", "0 0 31 4 *") == "same");
  CHECK(parting("CRON_TZ=Asia/Kolkata 30 5 * * *", "@every 1d") == "same");
  CHECK(parting("* * * * * *", "* * * * * * 1970-2199") == "2200-01-01T00:00:00-05:00 first");
  CHECK(parting("* * * * * *", "* 0-59 0-23 * * *") == "2027-11-07T01:00:00-05:00 first");
  CHECK(parting("30 0-23 * * *", "30 * * * *") == "2027-03-14T03:00:00-04:00 first");
  CHECK(parting("0 0 0 29 2 * 2028/4", "0 0 29 2 *") == "2204-02-29T00:00:00-05:00 second");
}

TEST_CASE("first_difference agrees with stepping through the times") {
  Dice dice{5};
  const sys_seconds start = instant("2027-03-01T10:20:30Z");
  int late_differences = 0;
  for (int round = 0; round < 60; ++round) {
    const Zone zone = Zone::named(dice.pick(
        std::vector{"UTC", "America/New_York", "Australia/Lord_Howe", "America/Santiago"}));
    const std::string expression = random_expression(dice);
    const Schedule a = Schedule::parse(expression);
    // Near twins, since two schedules taken at random part at once.
    Fields fields = a.fields();
    if (dice.chance(40)) fields.days.numbered.insert(dice.between(28, 31));
    if (dice.chance(30)) fields.months.insert(2);
    const Schedule b = Schedule::parse(to_expression(Schedule{fields}), {.dst_gap = DstGap::skip});
    INFO(expression, " and ", to_expression(b), " in ", zone.name());

    const auto difference = first_difference(a, b, start, zone);
    std::optional<sys_seconds> time = start;
    for (int step = 0; step < 3000 && time && a.next(*time, zone) == b.next(*time, zone); ++step)
      time = a.next(*time, zone);
    if (!time) {
      REQUIRE_FALSE(difference);
      continue;
    }
    const sys_seconds in_a = a.next(*time, zone).value_or(sys_seconds::max());
    const sys_seconds in_b = b.next(*time, zone).value_or(sys_seconds::max());
    if (in_a != in_b) REQUIRE(difference == Difference{std::min(in_a, in_b), in_a < in_b});
    if (!difference) continue;
    REQUIRE(difference->time > *time);
    REQUIRE(a.matches(difference->time, zone) != b.matches(difference->time, zone));
    late_differences += difference->time > start + std::chrono::days{20} ? 1 : 0;
  }
  CHECK(late_differences > 5);
}

}  // namespace
}  // namespace cronx::test
