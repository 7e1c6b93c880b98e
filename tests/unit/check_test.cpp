#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cronx/cronx.hpp>

#include "support/schedules.hpp"

namespace cronx::test {
namespace {

CheckOptions options_in(std::string_view zone, Dialect dialect = Dialect::cron) {
  return {{.expression = {.dialect = dialect}}, Zone::named(zone), instant("2027-01-02")};
}

std::string summary(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings)
    text += fmt::format("[{}:{} {} {}]", finding.line, finding.column(), finding.code, finding.fix);
  return text;
}

TEST_CASE("ordinary schedules are silent") {
  for (const char* expression :
       {"* * * * *",   "*/15 * * * *",  "0 6 * * *",      "30 9 * * 1-5", "* 9-17 * * *",
        "0 */6 * * *", "*/60 * * * *",  "5 3-23/8 * * *", "0 0 1,15 * *", "0 0 */2 * *",
        "0 0 1 */3 *", "0 0 29 2 *",    "0 0 28-31 * *",  "0 0 31 12 *",  "0 0 L * *",
        "0 0 13 * +5", "0 9 * * MON#1", "*/10 * * * * *", "H/15 * * * *", "@hourly",
        "@daily",      "@reboot",       "@every 7m",      "30 2 * * MON"}) {
    CHECK(summary(check(expression, options_in("America/New_York"))) == "");
  }
}

TEST_CASE("each warning has its place and its fix") {
  const std::pair<const char*, const char*> cases[] = {
      {"0 24 * * *", "[1:3 syntax 0 0 * * *]"},
      {"0 0 30 2 *", "[1:5 never-fires 0 0 L 2 *]"},
      {"0 0 0 1 1 * 2020", "[1:13 never-fires 0 0 0 1 1 * *]"},
      {"0 9 1-7 * MON", "[1:5 day-or 0 9 * * MON#1]"},
      {"0 0 13 * 5", "[1:5 day-or 0 0 13 * +5]"},
      {"0 0 */2 * MON", "[1:5 day-star 0 0 */2 * +MON]"},
      {"*/7 * * * *", "[1:1 uneven-step @every 7m]"},
      {"0 */5 * * *", "[1:3 uneven-step @every 5h]"},
      {"0 0 */7 * *", "[1:5 uneven-step @every 7d]"},
      {"*/7 9-17 * * *", "[1:1 uneven-step */6 9-17 * * *]"},
      {"*/90 * * * *", "[1:1 step-too-large @every 1h30m]"},
      {"*/90 9 * * *", "[1:1 step-too-large 0 9 * * *]"},
      {"* 5 * * *", "[1:1 every-minute 0 5 * * *]"},
      {"* */2 * * *", "[1:1 every-minute 0 */2 * * *]"},
      {"* */5 * * * *", "[1:1 every-minute 0 */5 * * * *]"},
      {"0 0 31 * *", "[1:5 short-month 0 0 L * *]"},
      {"0 0 15,30 * *", "[1:5 short-month 0 0 15,L * *]"},
      {"30 2 * * *", "[1:4 dst-gap 30 3 * * *]"},
      {"30 1 * * *", "[1:4 dst-repeat 30 3 * * *]"},
      {"30 2,3 * * *", "[1:4 dst-gap CRON_TZ=UTC 30 2,3 * * *]"},
  };
  for (const auto& [expression, expected] : cases)
    CHECK(summary(check(expression, options_in("America/New_York"))) == expected);
  CHECK(summary(check("*/7 * * * *", options_in("UTC", Dialect::vixie))) ==
        "[1:1 uneven-step */6 * * * *]");
  CHECK(summary(check("*/2 * * * *", options_in("UTC", Dialect::github))) ==
        "[1:1 too-frequent */5 * * * *]");
  CHECK(summary(check("@daily", options_in("America/Havana"))) ==
        "[1:1 dst-gap 0 1 * * *][1:1 dst-repeat 0 1 * * *]");
}

TEST_CASE("daylight-saving warnings name the next real date") {
  CHECK(check("30 2 * * *", options_in("America/New_York")).at(0).message ==
        "on 2027-03-14 the clock in America/New_York jumps over 02:30, so this fires at 03:00 "
        "then; the fix "
        "moves it to hour 3, which the change leaves alone");
  CHECK(check("30 1 1 * *", options_in("America/New_York"))
            .at(0)
            .message.starts_with("on 2037-11-01 the clock in America/New_York shows 01:30 twice"));
}

TEST_CASE("a fix parses, and mends what it was offered for") {
  Dice dice{11};
  const CheckOptions options = options_in("Europe/Berlin");
  int fixes = 0;
  for (int round = 0; round < 3000; ++round) {
    const std::string expression = random_expression(dice);
    for (const Finding& finding : check(expression, options)) {
      INFO(expression, " ", finding.message, " ", finding.fix);
      REQUIRE((finding.severity == Severity::error || !finding.fix.empty()));
      if (finding.fix.empty()) continue;
      ++fixes;
      for (const Finding& left : check(finding.fix, options)) {
        REQUIRE(left.code != "syntax");
        REQUIRE_FALSE((left.code == finding.code && left.span.offset == finding.span.offset &&
                       left.message == finding.message));
      }
    }
  }
  CHECK(fixes > 1000);
}

TEST_CASE("crontabs") {
  const std::pair<const char*, const char*> cases[] = {
      {"# c\nA=1\n0 6 * * * date +\\%F\n@reboot x\n", ""},
      {"0 6 * * * date +%F-%T\n", "[1:17 percent 0 6 * * * date +\\%F-\\%T]"},
      {"0 6 * * * root job\n", "[1:11 user-column 0 6 * * * job]"},
      {"0 5 1 * * mon start\n",
       "[1:1 not-portable 5 1 * * 1 start][1:11 six-fields 0 5 1 * * exec mon start]"},
      {"0 0 9 * * MOM job\n", "[1:11 six-fields 0 0 9 * * MON job]"},
      {"@daily a\r\n@daily b\r\n", "[1:9 crlf ]"},
      {"@daily a", "[1:9 final-newline ]"},
      {"\xEF\xBB\xBF@daily a\n", "[1:1 not-portable ]"},
      {"0\u00A06 * * * a\n", "[1:2 not-portable 0 6 * * * a]"},
      {"CRON_TZ = Europe/Berlin\n5/20 * * * * a\n",
       "[1:1 not-portable ][2:1 not-portable 5,25,45 * * * * a]"},
      {"61 * * * * a\n\n  */7 * * * * b\n0 0 30 2 * c\n",
       "[1:1 syntax ][3:3 uneven-step   @every 7m b][4:5 never-fires 0 0 L 2 * c]"},
      {"*/7 * * * *\n0 0 L * *", "[1:1 uneven-step @every 7m]"},
  };
  for (const auto& [text, expected] : cases)
    CHECK(summary(check_crontab(text, options_in("UTC"))) == expected);
}

}  // namespace
}  // namespace cronx::test
