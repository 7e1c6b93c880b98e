// The dialects of hosted platforms, libraries and systemd, where they part from ordinary cron.

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include <cronx/cronx.hpp>

#include "core/syntax/dialect_rules.hpp"
#include "support/schedules.hpp"

namespace cronx::test {
namespace {

using enum Dialect;

std::vector<Finding> findings_as(Dialect dialect, std::string_view text,
                                 std::string_view zone = "UTC") {
  return check(text, {{{.dialect = dialect}}, Zone::named(zone), instant("2027-01-02")});
}

TEST_CASE("each platform reads text its own way") {
  const std::tuple<Dialect, const char*, const char*> cases[] = {
      {cloudflare, "0 9 * * 1-5", "0 9 * * 0-4"},
      {cloudflare, "0 9 */10 * friL", "0 9 1-31/10 * 5L"},
      {cloudflare, "0 9 L-3W * *", "0 9 L-3W * *"},
      {cloudflare, "0 22-1 * * L", "0 0,1,21-23 * * 6"},
      {cloudflare, "5,* 9 * * *", "0,5 9 * * *"},
      {vercel, "5/20 9 * * 7", "5,25,45 9 * * 0"},
      {azure, "0 0 6 13 * Fr", "0 6 13 * +5"},
      {azure, "0 22-20 * Sept S", "0 20-22 * 9 0"},
      {azure, "*/0 9 * * *", "* 9 * * *"},
      {jenkins, "0 6 13 * 5", "0 6 13 * +5"},
      {jenkins, "H(7-7)/1 H(3-3) * * 7", "7 3 * * 0"},
      {npm_cron, "0 0 */10 * 1", "0 0 1-31/10 * 1"},
      {npm_cron, "0 0 1-31 * 1", "0 0 * * 1"},
      {npm_cron, "@Weekends", "0 0 * * 0,6"},
      {croniter, "0 9 * * * 30", "30 0 9 * * *"},
      {croniter, "0 9 * * * 30 2030", "30 0 9 * * * 2030"},
      {croniter, "0 9 */10 * 1", "0 9 1-31/10 * 1"},
      {croniter, "0 9 1-31 * */3", "0 9 * * 0,3,6"},
      {croniter, "0 9 * * 5-7", "0 9 * * 0,5,6"},
      {croniter, "0 9 * 3-3 0-7", "0 9 * * *"},
      {croniter, "0 20-4/3 28-l * *", "0 3,20,23 28-31 * *"},
      {croniter, "0 9 1 * L5,mon-tue#2", "0 9 * * 1#2,2#2,5L"},
      {croniter, "0 9 w15 * 1", "0 9 15W * *"},
      {croniter, "0 9 31W * *", "0 9 LW * *"},
      {pg_cron, "0 12 $ * *", "0 12 L * *"},
      {pg_cron, "0 12 * * * *", "0 12 * * *"},
      {pg_cron, " 1 Second", "@every 1s"},
      {pg_cron, "59seconds", "@every 59s"},
      {pg_cron, "@restart", "@reboot"},
      {systemd, "weekly", "0 0 * * 1"},
      {systemd, "Quarterly utc", "CRON_TZ=UTC 0 0 1 1-10/3 *"},
      {systemd, "Sat..Sun 9:30 Asia/Tokyo", "CRON_TZ=Asia/Tokyo 30 9 * * 0,6"},
      {systemd, "mon-wednesday,Fri,", "0 0 * * 1-3,5"},
      {systemd, "Fri *-*-13", "0 0 13 * +5"},
      {systemd, "*:0/15", "*/15 * * * *"},
      {systemd, "30-2-3 4:5:6.000", "6 5 4 3 2 * 2030"},
      {systemd, "2195/2-01-01", "0 0 0 1 1 * 2195,2197,2199"},
      {systemd, "02~05/2 0..24/7:00", "0 0-21/7 L,L-2,L-4 2 *"},
      {systemd, "*-*~1..6/2", "0 0 L,L-2,L-4 * *"},
      {systemd, "@1900000000", "CRON_TZ=UTC 40 46 17 17 3 * 2030"},
  };
  for (const auto& [dialect, text, meant] : cases) {
    INFO(std::string{text});
    const Schedule schedule = Schedule::parse(text, {.dialect = dialect});
    const Schedule expected = Schedule::parse(meant);
    CHECK(schedule.kind() == expected.kind());
    CHECK(schedule.fields().simplified() == expected.fields().simplified());
    CHECK(schedule.interval() == expected.interval());
    CHECK(schedule.own_zone() == expected.own_zone());
  }
}

TEST_CASE("a platform's error has a place, and a fix in its own syntax") {
  const std::tuple<Dialect, const char*, const char*, const char*> cases[] = {
      {cloudflare, "0 9 * * 0", "0", "0 9 * * SUN"},
      {cloudflare, "0 9 * * 0,6", "0", "0 9 * * SUN,SAT"},
      {cloudflare, "0 9 * * 0-4", "0", "0 9 * * SUN-THU"},
      {cloudflare, "0 9 lw * *", "lw", "0 9 LW * *"},
      {cloudflare, "0 9 1 */12 *", "12", "0 9 1 1 *"},
      {cloudflare, "0 9 1,L * *", "L", ""},
      {cloudflare, "@weekly", "@weekly", "0 0 * * SUN"},
      {vercel, "0 9 * JAN MON-FRI", "JAN", "0 9 * 1 1-5"},
      {vercel, "0 9 1 * 0-6", "0-6", "0 9 1 * *"},
      {vercel, "0 9 1 * 1", "1", ""},
      {azure, "0 0 9 * * 7", "7", "0 0 9 * * SUN"},
      {azure, "0 0 9 ? * MON", "?", "0 0 9 * * MON"},
      {jenkins, "h 9 * * MON", "h", "H 9 * * 1"},
      {jenkins, "H(0-9)/11 * * * *", "H(0-9)/11", ""},
      {jenkins, "H H(22-2) * * *", "H(22-2)", ""},
      {jenkins, "0 0 H/29 * *", "H/29", ""},
      {jenkins, "H 9 * * FRI-SUN", "FRI", "H 9 * * 5-7"},
      {cron, "0 0 12 * * 8", "8", ""},
      {jenkins, "5/20 * * * *", "5/20", "5-59/20 * * * *"},
      {npm_cron, "@annually", "@annually", "@yearly"},
      {npm_cron, "0 9 L * *", "L", ""},
      {croniter, "0 9 * * 5L", "5L", "0 9 * * L5"},
      {croniter, "0 9 * * 7 30", "7", "0 9 * * SUN 30"},
      {croniter, "0 9 * * 1,5#2", "1,5#2", ""},
      {pg_cron, "0 9 L * *", "L", "0 9 $ * *"},
      {pg_cron, "0 9 1,$ * *", "1,$", ""},
      {pg_cron, "5 minutes", "5 minutes", "*/5 * * * *"},
      {pg_cron, "60 seconds", "60 seconds", "* * * * *"},
      {pg_cron, "@every 10s", "@every", "10 seconds"},
      {systemd, "*:*/5", "*", "*:0/5"},
      {systemd, "9-17:00", "-17:00", "9..17:00"},
      {systemd, "Fri..Mon 24:00", "Fri..Mon", "Fri..Sun,Mon 00:00"},
      {systemd, "Tues 9:00", "Tues", "Tue 9:00"},
      {systemd, "dayly", "dayly", "daily"},
      {systemd, "*:0/60", "0/60", "*:0"},
      {systemd, "daily europe/berlin", "europe/berlin", "daily Europe/Berlin"},
      {systemd, "daily +02:00", "+02:00", ""},
      {systemd, "*-*~25,26", "26", ""},
      {systemd, "30 9 * * 1-5", "30", "Mon..Fri *-*-* 09:30:00"},
  };
  for (const auto& [dialect, text, place, fix] : cases) {
    INFO(std::string{text});
    const ParseResult result = Schedule::try_parse(text, {.dialect = dialect});
    REQUIRE_FALSE(result);
    CHECK(std::string{result.error().span().in(text)} == place);
    CHECK(result.error().fix() == fix);
  }
}

TEST_CASE("an event that systemd may take, and cronx cannot, is told from an invalid one") {
  const auto is_beyond_cronx = [](const char* text) {
    return findings_as(systemd, text).at(0).message.starts_with("cronx cannot");
  };
  for (const char* text : {"*:*:1.5", "*:*:0/0.25 UTC", "12:00 CEST"}) CHECK(is_beyond_cronx(text));
  for (const char* text : {"*:*:60.5", "25:*:1.5", "*:*:1.5 Mars", "25:00 CEST", "12:00 Sat"})
    CHECK_FALSE(is_beyond_cronx(text));
}

TEST_CASE("check knows each platform's traps") {
  using enum Severity;
  const std::tuple<Dialect, const char*, const char*, Severity, const char*> cases[] = {
      {cloudflare, "0 9 * * 1-5", "weekday-number", warning, "0 9 * * MON-FRI"},
      {cloudflare, "0 9 * * 6,7", "weekday-number", warning, "0 9 * * SUN,SAT"},
      {cloudflare, "0 9 * * 1", "weekday-number", note, "0 9 * * MON"},
      {cloudflare, "0 9 * * SAT-SUN", "misread", warning, "0 9 * * SUN,SAT"},
      {azure, "0 0 22-2 * * *", "misread", warning, "0 0 0-2,22,23 * * *"},
      {croniter, "0 9-9 * * *", "misread", warning, "0 9 * * *"},
      {croniter, "0 9 1 * 5#2", "misread", warning, ""},
      {pg_cron, "0 0 9 * * *", "misread", warning, "0 9 * * *"},
      {pg_cron, "0 9 * * 5#2", "misread", warning, ""},
      {pg_cron, "*/10 * * * * *", "misread", warning, "10 seconds"},
      {pg_cron, "0 9 31 * *", "short-month", warning, "0 9 $ * *"},
      {systemd, "*-*-31 9:00", "short-month", warning, "*-*~01 9:00"},
      {systemd, "*:0/7", "uneven-step", warning, "*:0/6"},
      {systemd, "2020-01-01", "never-fires", error, "*-01-01"},
      {jenkins, "H H(2-2) * * *", "random-time", note, ""},
      {jenkins, "0 0 H(30-31) 2 *", "random-time", note, ""},
      {jenkins, "@midnight", "random-time", note, ""},
      {croniter, "R 9 * * *", "random-time", note, ""},
  };
  for (const auto& [dialect, text, code, severity, fix] : cases) {
    INFO(std::string{text});
    const std::vector<Finding> findings =
        findings_as(dialect, text, dialect == jenkins ? "Europe/Berlin" : "UTC");
    REQUIRE(findings.size() == 1);
    CHECK(std::string{findings[0].code} == code);
    CHECK(findings[0].severity == severity);
    CHECK(findings[0].fix == fix);
  }
  const std::pair<Dialect, const char*> sound[] = {
      {cloudflare, "0 9 * * 2-6"}, {cloudflare, "0 9 * * 1,7"}, {cloudflare, "0 9 * * MON"},
      {croniter, "0 9 * * 0-7"},   {pg_cron, "7 seconds"},      {systemd, "monthly"},
      {jenkins, "0 9 * * *"}};
  for (const auto& [dialect, text] : sound) CHECK(findings_as(dialect, text).empty());
}

TEST_CASE("a scheduler picks its own times only where the text leaves them to it") {
  for (const char* text : {"H * * * *", "0 H(1-5)/2 * * *", "@daily"})
    CHECK(picks_own_times(text, jenkins));
  for (const char* text : {"0 9 * * *", "H * * *", "@Hourly"})
    CHECK_FALSE(picks_own_times(text, jenkins));
  CHECK(picks_own_times("30 seconds", pg_cron));
  CHECK_FALSE(picks_own_times("@daily", pg_cron));
  CHECK_FALSE(picks_own_times("H * * * *", cron));
}

TEST_CASE("Jenkins' H and words are seeded as cron's H is") {
  const std::pair<const char*, const char*> cases[] = {{"H/15 H(0-5) H * H", "H/15 H(0-5) H * +H"},
                                                       {"H/1 0 H/7 * *", "H 0 H(1-28)/7 * *"},
                                                       {"@midnight", "H H(0-2) * * *"},
                                                       {"@weekly", "H H * * H"}};
  for (const char* seed : {"build", "deploy", "nightly"}) {
    for (const auto& [text, meant] : cases)
      CHECK(Schedule::parse(text, {.dialect = jenkins, .seed = seed}).fields() ==
            Schedule::parse(meant, {.seed = seed}).fields());
  }
}

TEST_CASE("each platform has its own daylight saving and default zone") {
  const std::tuple<Dialect, const char*, const char*, const char*> cases[] = {
      {croniter, "30 1 * * *", "2027-11-07", "2027-11-07T01:30:00-04:00 2027-11-07T01:30:00-05:00"},
      {croniter, "30 */2 * * *", "2027-03-14T05:00Z",
       "2027-03-14T00:30:00-05:00 2027-03-14T03:00:00-04:00"},
      {croniter, "30 * * * *", "2027-03-14T06:00Z",
       "2027-03-14T01:30:00-05:00 2027-03-14T03:30:00-04:00"},
      {npm_cron, "30 1 * * *", "2027-11-07", "2027-11-07T01:30:00-04:00 2027-11-08T01:30:00-05:00"},
      {npm_cron, "30 * * * *", "2027-11-07T05:00Z",
       "2027-11-07T01:30:00-04:00 2027-11-07T01:30:00-05:00"},
      {systemd, "02:30", "2027-03-14", "2027-03-15T02:30:00-04:00 2027-03-16T02:30:00-04:00"},
  };
  for (const auto& [dialect, text, after, times] : cases)
    CHECK(times_of(Schedule::parse(text, {.dialect = dialect}), after, 2,
                   Zone::named("America/New_York")) == times);
  const Schedule local = Schedule::parse("0 9 * * *");
  for (const Dialect hosted : {cloudflare, vercel, azure, pg_cron})
    CHECK_FALSE(convert(local, hosted).default_zone_caveat.empty());
  for (const Dialect other : {jenkins, npm_cron, croniter, systemd})
    CHECK(convert(local, other).default_zone_caveat.empty());
}

TEST_CASE("a conversion for a platform is in its spelling") {
  const std::tuple<const char*, Dialect, const char*> cases[] = {
      {"0 9 * * 1-5", cloudflare, "0 9 * * MON-FRI"},
      {"0 9 13 * FRI", vercel, "0 9 13 * * | 0 9 * * 5"},
      {"30 0 9 * * 5L", croniter, "0 9 * * L5 30"},
      {"0 9 L * *", pg_cron, "0 9 $ * *"},
      {"0 9 * * MON#1", pg_cron, "0 9 */31,1-7 * 1"},
      {"0 9 * * 1-5", systemd, "Mon..Fri *-*-* 09:00:00"}};
  for (const auto& [text, target, expected] : cases)
    CHECK(fmt::format("{}", fmt::join(convert(Schedule::parse(text), target).expressions, " | ")) ==
          expected);
}

TEST_CASE("a damaged calendar event is read, or refused with a place and a fix that is valid") {
  Dice dice{17};
  int valid = 0;
  int mended = 0;
  for (int round = 0; round < 1500; ++round) {
    const Conversion conversion = convert(Schedule::parse(random_expression(dice)), systemd);
    if (conversion.expressions.empty()) continue;
    std::string text = conversion.expressions.front() + (dice.chance(20) ? " Europe/Berlin" : "");
    text.replace(dice.between(0, static_cast<int>(text.size()) - 1), dice.between(0, 3),
                 dice.pick(std::vector{"", " ", "\t", "*", "/5", "..", "-", "~", ",", ":", "9",
                                       ".5", "@", "x"}));
    INFO(text);
    const std::vector<Finding> findings = findings_as(systemd, text, "Europe/Berlin");
    valid += Schedule::try_parse(text, {.dialect = systemd}) ? 1 : 0;
    for (const Finding& finding : findings) {
      REQUIRE(finding.span.end() <= text.size());
      if (finding.fix.empty()) continue;
      ++mended;
      REQUIRE(Schedule::try_parse(finding.fix, {.dialect = systemd}));
    }
  }
  CHECK(valid > 50);
  CHECK(mended > 50);
}

}  // namespace
}  // namespace cronx::test
