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
       {"* * * * *", "*/15 * * * *", "0 6 * * *", "30 9 * * 1-5", "* 9-17 * * *", "0 */6 * * *",
        "*/60 * * * *", "5 3-23/8 * * *", "0 0 1,15 * *", "0 0 */2 * *", "0 0 1 */3 *",
        "0 0 29 2 *", "0 0 28-31 * *", "0 0 31 12 *", "@hourly", "@daily", "@reboot",
        "30 2 * * MON", "0 0 */32,1-7 * 1"}) {
    CHECK(summary(check(expression, options_in("America/New_York"))) == "");
  }
}

TEST_CASE("an extension gets a note and nothing else") {
  for (const char* expression : {"0 0 L * *", "0 18 * * 5L", "0 0 13 * +5", "0 9 * * MON#1",
                                 "*/10 * * * * *", "H/15 * * * *", "@every 7m"}) {
    const std::vector<Finding> findings = check(expression, options_in("America/New_York"));
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].code == "not-portable");
    CHECK(findings[0].severity == Severity::note);
  }
}

TEST_CASE("findings count from the present unless they are told otherwise") {
  CHECK(check("0 0 0 1 1 ? 2020", {.reading = {{.dialect = Dialect::quartz}}}).at(0).code ==
        "never-fires");
  CHECK(check_crontab("0 0 0 1 1 * 2020 old\n").at(1).code == "never-fires");
}

TEST_CASE("each warning has its place and its fix") {
  const std::pair<const char*, const char*> cases[] = {
      {"0 24 * * *", "[1:3 syntax 0 0 * * *]"},
      {"0 0 30 2 *", "[1:5 never-fires 0 0 L 2 *]"},
      {"0 0 0 1 1 * 2020", "[1:1 not-portable ][1:13 never-fires 0 0 0 1 1 * *]"},
      {"0 9 1-7 * MON", "[1:5 day-or 0 9 * * MON#1]"},
      {"0 0 13 * 5", "[1:5 day-or 0 0 13 * +5]"},
      {"0 0 */2 * MON", "[1:5 day-star 0 0 */2 * +MON]"},
      {"*/7 * * * *", "[1:1 uneven-step @every 7m]"},
      {"0 */5 * * *", "[1:3 uneven-step @every 5h]"},
      {"0 0 */7 * *", "[1:5 uneven-step 0 0 1-29/7 * *]"},
      {"0 8 */3 * *", "[1:5 uneven-step 0 8 1-31/3 * *]"},
      {"15 */5 * * *", "[1:4 uneven-step 15 */4 * * *]"},
      {"0 8 */3 * 0-6", "[1:5 uneven-step ]"},
      {"*/99999999 * * * * *", "[1:1 step-too-large 0 * * * * *][1:1 not-portable * * * * *]"},
      {"*/7 9-17 * * *", "[1:1 uneven-step */6 9-17 * * *]"},
      {"*/90 * * * *", "[1:1 step-too-large @every 1h30m]"},
      {"*/90 9 * * *", "[1:1 step-too-large 0 9 * * *]"},
      {"* 5 * * *", "[1:1 every-minute 0 5 * * *]"},
      {"* */2 * * *", "[1:1 every-minute 0 */2 * * *]"},
      {"* */5 * * * *", "[1:1 every-minute 0 */5 * * * *][1:1 not-portable ]"},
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
  CHECK(summary(check("0 0 */7 * *", options_in("UTC"))) == "[1:5 uneven-step @every 7d]");
  CHECK(summary(check("0 */5 * * *", options_in("Asia/Kolkata"))) ==
        "[1:3 uneven-step 0 */4 * * *]");
  CHECK(check("*/99999999999999999999 * * * *", options_in("UTC"))
            .at(0)
            .message.contains("is not every 99999999999999999999 minutes"));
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
      {"*/7 * * * *\n0 0 L * *", "[1:1 uneven-step @every 7m][2:5 not-portable ]"},
      {"MAILTO=\n@daily a\n", "[1:8 not-portable MAILTO=\"\"]"},
      {"PATH=$HOME/bin:$PATH\nA=${B}\n", "[1:6 not-expanded ][2:3 not-expanded ]"},
      {"A=pa$$word\nB=x$YZ\nC='$HOME'\nD=\"a # b\"\nE=a#b\n", ""},
      {"SHELL=/bin/bash # marker\n", "[1:17 value-comment SHELL=/bin/bash]"},
      {"TZ=Europe/London\n@daily a\n", "[1:1 tz-variable ]"},
      {"TZ=Etc/GMT\n@daily a\nTZ=Europe/London\n", ""},
      {"TZ=Asia/Tokyo\nCRON_TZ=Asia/Tokyo\n@daily a\n", "[2:1 not-portable ]"},
      {"RANDOM_DELAY=30\n@daily a\n", "[1:1 ignored-variable ]"},
      {"0 1 * * * -n echo hi\n", "[1:11 syntax 0 1 * * * echo hi]"},
      {"-0 1 * * * a\n", "[1:1 syntax 0 1 * * * a]"},
      {"1 5 cron.daily run-parts x\n@monthly 45 cron.monthly y\n",
       "[1:1 anacrontab ][2:1 anacrontab ]"},
  };
  for (const auto& [text, expected] : cases)
    CHECK(summary(check_crontab(text, options_in("UTC"))) == expected);
}

}  // namespace
}  // namespace cronx::test
