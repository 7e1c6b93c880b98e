// convert, with the real shell and the real systemd as judges.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cronx/cronx.hpp>

#include "support/process.hpp"
#include "support/schedules.hpp"

namespace cronx::test {
namespace {

TEST_CASE("convert prints expressions, and keeps all else on standard error") {
  const Result converted = cronx(
      {"convert", "0 0 12 ? * 2", "--dialect", "quartz", "--to", "cron", "--tz", "Europe/Berlin"});
  CHECK(converted.status == 0);
  CHECK(converted.out == "0 12 * * 1\n");
  CHECK(converted.err.empty());

  const Result partly =
      cronx({"convert", "--to", "vixie"}, {.input = "0 0 L * * a\n5/20 * * * * b\n"});
  CHECK(partly.status == 1);
  CHECK(partly.out == "5,25,45 * * * *\tb\n");
  CHECK(partly.err == "cronx: <stdin>:1: cannot convert: vixie has no L, W or #\n");
}

TEST_CASE("each job that daylight saving affects gets a note, and the default zone gets one") {
  const Launch jobs{.input = "0 9 * * * a\n30 2 * * * b\n30 2 * * * c\n45 2 * * * d\n",
                    .environment = {"TZ=Europe/Berlin"}};
  const std::vector<std::string> notes = lines_of(cronx({"convert", "--to", "aws"}, jobs).err);
  REQUIRE(notes.size() == 4);
  CHECK(notes[0].starts_with("cronx: <stdin>:1: note: unless it is given a zone"));
  for (std::size_t line = 2; line <= 4; ++line)
    CHECK(notes[line - 1].starts_with(
        fmt::format("cronx: <stdin>:{}: note: when daylight saving jumps", line)));
}

TEST_CASE("a command keeps its meaning, or is refused") {
  const auto converted = [](const std::string& command, const char* from, const char* to) {
    const Result result =
        cronx({"convert", "--dialect", from, "--to", to}, {.input = "0 6 * * * " + command + '\n'});
    return result.status == 0 ? result.out : result.err;
  };
  CHECK(converted("date +%F", "supercronic", "cron") == "0 6 * * *\tdate +\\%F\n");
  CHECK(converted("date +\\%F", "cron", "busybox") == "0 6 * * *\tdate +%F\n");
  CHECK(converted("mail ops%a%b", "cron", "cronie") == "0 6 * * *\tmail ops%a%b\n");
  CHECK(contains(converted("mail ops%a", "cron", "supercronic"),
                 "has no % to give a command its input"));
  CHECK(contains(converted("curl x/#y", "cron", "busybox"), "has no way to write # in a command"));
}

TEST_CASE("the shell makes the same of a command before and after") {
  Dice dice{21};
  const std::vector<std::string> parts{"a", "%", "\\%", "\\\\", "\\\\%", "\\\\\\%", "\\n", " "};
  std::string scripts;
  std::string crontab;
  for (int line = 0; line < 300; ++line) {
    const std::string quote = dice.pick(std::vector{"", "'", "\""});
    std::string script = "printf '<%s>' " + quote;
    for (int count = dice.between(1, 4); count > 0; --count) script += dice.pick(parts);
    script.append(quote).append("; echo\n");
    scripts += script;
    crontab.append("@daily ").append(script);
  }
  const std::string expected = Process{{"sh"}, {.input = scripts}}.wait().out;
  REQUIRE(lines_of(expected).size() == 300);
  for (const Dialect target : {Dialect::cron, Dialect::vixie, Dialect::cronie}) {
    const Result result =
        cronx({"convert", "--dialect", "supercronic", "--to", std::string{name_of(target)}},
              {.input = crontab});
    std::string after;
    for (const Job& job : Crontab::parse(result.out, {{.dialect = target}}).jobs)
      after += shell_command(job).script + '\n';
    CHECK(Process{{"sh"}, {.input = after}}.wait().out == expected);
  }
}

TEST_CASE("systemd takes every value that is written for it") {
  Dice dice{22};
  std::vector<std::string> command{"systemd-analyze", "calendar"};
  for (int round = 0; round < 600; ++round) {
    std::string expression = random_expression(dice);
    if (round % 3 == 0) {
      std::string days = "L";
      for (int count = dice.between(1, 9); count > 0; --count)
        days += fmt::format(",L-{}", dice.between(1, 27));
      if (dice.chance(50)) days.erase(0, 2);
      expression = fmt::format("0 0 {} * {}", days, dice.chance(70) ? "*" : "+1-5");
    }
    if (dice.chance(10)) expression.insert(0, "CRON_TZ=Asia/Kolkata ");
    const Conversion conversion =
        convert_to_systemd(Schedule::parse(expression), {.zone = Zone::utc()});
    INFO(expression);
    REQUIRE((round % 3 != 0 || conversion.refusal.empty()));
    command.append_range(conversion.expressions);
  }
  REQUIRE(command.size() > 800);
  const Result result = Process{command}.wait();
  CHECK(result.err == "");
  CHECK(result.status == 0);
}

}  // namespace
}  // namespace cronx::test
