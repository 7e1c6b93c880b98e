#include <doctest/doctest.h>

#include <random>
#include <set>

#include <cronx/english.hpp>

namespace {

struct Row {
  std::string phrase;
  std::string expected;
};

/// The expressions, or the message and its fix.
std::string outcome(const std::string& phrase) {
  try {
    std::string joined;
    for (const std::string& expression : cronx::make(phrase))
      joined += (joined.empty() ? "" : " | ") + expression;
    return joined;
  } catch (const cronx::ParseError& error) {
    return error.what() + (error.fix().empty() ? "" : " => " + error.fix());
  }
}

void check_rows(std::initializer_list<Row> rows) {
  for (const Row& row : rows) {
    CAPTURE(row.phrase);
    CHECK(outcome(row.phrase) == row.expected);
  }
}

}  // namespace

TEST_CASE("times of day") {
  check_rows({
      {"every weekday at 9:30am", "30 9 * * 1-5"},
      {"AT 9.30 P.M. DAILY.", "30 21 * * *"},
      {"at noon", "0 12 * * *"},
      {"at 12am", "0 0 * * *"},
      {"at 12 pm", "0 12 * * *"},
      {"at 1730", "30 17 * * *"},
      {"every mon at 9h30", "30 9 * * 1"},
      {"daily 17h", "0 17 * * *"},
      {"at 9h and 17h", "0 9,17 * * *"},
      {"hourly from 22h to 2h", "0 0-2,22,23 * * *"},
      {"at 9h75", "\"9h75\" is not a time of day"},
      {"at quarter to 6pm", "45 17 * * *"},
      {"at half past nine", "30 9 * * *"},
      {"at 7 in the evening", "0 19 * * *"},
      {"every night at 2", "0 2 * * *"},
      {"at 23:59:59", "59 59 23 * * *"},
      {"at 9 and 17", "0 9,17 * * *"},
      {"at 9:00 and 17:30", "0 9 * * * | 30 17 * * *"},
  });
}

TEST_CASE("periods and windows") {
  check_rows({
      {"every 5 mins", "*/5 * * * *"},
      {"every twenty seconds", "*/20 * * * * *"},
      {"every half hour", "*/30 * * * *"},
      {"every 1.5 hours", "0 */3 * * * | 30 1-22/3 * * *"},
      {"every two and a half days", "@every 2d12h"},
      {"every other hour", "0 */2 * * *"},
      {"every odd minute", "1-59/2 * * * *"},
      {"4 times an hour", "*/15 * * * *"},
      {"every hour at :15", "15 * * * *"},
      {"every 10 minutes starting at :05", "5-55/10 * * * *"},
      {"every hour between 9am and 5pm", "0 9-17 * * *"},
      {"every 5 minutes all day on Sunday", "*/5 * * * 0"},
      {"hourly 1-5pm", "0 13-17 * * *"},
      {"every 15 minutes between 9am and 5pm", "*/15 9-16 * * * | 0 17 * * *"},
      {"every 15 minutes before noon", "*/15 0-11 * * *"},
      {"every hour from 10pm to 2am", "0 0-2,22,23 * * *"},
  });
}

TEST_CASE("@every only where fields cannot say it in a few lines") {
  check_rows({
      {"every 90 minutes", "0 */3 * * * | 30 1-22/3 * * *"},
      {"every 24 hours", "0 0 * * *"},
      {"every 7 minutes", "@every 7m"},
      {"every 5 hours", "@every 5h"},
      {"every 27 seconds", "@every 27s"},
      {"every 2 days", "@every 2d"},
  });
}

TEST_CASE("days, months and years") {
  check_rows({
      {"weekly", "0 0 * * 0"},
      {"quarterly", "0 0 1 */3 *"},
      {"weekends at 10", "0 10 * * 0,6"},
      {"at 8 on mon/wed/fri", "0 8 * * 1,3,5"},
      {"last Friday of the month at 6pm", "0 18 * * 5L"},
      {"first and third Tuesday of every month", "0 0 * * 2#1,2#3"},
      {"on the twenty-second", "0 0 22 * *"},
      {"last day of the quarter", "0 0 L 3-12/3 *"},
      {"the 15th and the last business day of the month", "0 0 15,LW * *"},
      {"every second and fourth Tuesday", "0 0 * * 2#2,2#4"},
      {"every second last day of the month", "0 0 L-1 * *"},
      {"the weekday nearest the 1st and 15th", "0 0 1W,15W * *"},
      {"the 15th and June 1", "0 0 15 * * | 0 0 1 6 *"},
      {"every 3 months starting in February", "0 0 1 2-11/3 *"},
      {"every hour from 1 to 15 of the month", "0 * 1-15 * *"},
      {"the 1st of every month of the year", "0 0 1 * *"},
      {"Friday the 13th", "0 0 13 * +5"},
      {"on the 1st and on Mondays", "0 0 1 * 1"},
      {"January 1 and July 4 at noon", "0 12 1 1 * | 0 12 4 7 *"},
      {"on 2030-03-14 at 9am", "0 0 9 14 3 * 2030"},
      {"daily at 6 in Asia/Kolkata", "CRON_TZ=Asia/Kolkata 0 6 * * *"},
      {"at startup", "@reboot"},
  });
}

TEST_CASE("exceptions and several rules") {
  check_rows({
      {"every day except Sunday at 9", "0 9 * * 1-6"},
      {"every hour except at 3am", "0 0-2,4-23 * * *"},
      {"daily except December 25", "0 0 * 1-11 * | 0 0 1-24,26-31 12 *"},
      {"weekdays at 9am and weekends at 11am", "0 9 * * 1-5 | 0 11 * * 0,6"},
      {"every hour on weekdays and at noon on Fridays", "0 * * * 1-5"},
  });
}

TEST_CASE("try_make returns the expressions, or the error that make would throw") {
  const auto made = cronx::try_make("at 9:00 and 17:30");
  REQUIRE(made);
  CHECK(*made == std::vector<std::string>{"0 9 * * *", "30 17 * * *"});

  const auto refused = cronx::try_make("every wendesday at 9");
  REQUIRE(!refused);
  CHECK(std::string{refused.error().what()} == "unknown word \"wendesday\"");
  CHECK(refused.error().text() == "every wendesday at 9");
  CHECK(refused.error().span() == cronx::Span{6, 9});
  CHECK(refused.error().fix() == "every wednesday at 9");

  for (const char* phrase : {"", "on February 30", "at 9 in Mars/Olympus"}) {
    CAPTURE(phrase);
    CHECK(!cronx::try_make(phrase));
  }
}

TEST_CASE("abbreviations and compound words have their values") {
  check_rows({
      {"tues, weds and thurs", "0 0 * * 2-4"},
      {"sept 30", "0 0 30 9 *"},
      {"on the thirty-first", "0 0 31 * *"},
      {"every ninety seconds before 00:02", "0 0 * * * | 30 1 0 * * *"},
      {"at nine forty-five", "45 9 * * *"},
      {"at 12:00 noon", "0 12 * * *"},
      {"at 24:00", "\"24:00\" is the start of the next day => at midnight"},
      {"at 9:30:60", "\"9:30:60\" is not a time of day"},
  });
}

TEST_CASE("refusals") {
  check_rows({
      {"", "the phrase is empty; try \"every weekday at 9:30am\""},
      {std::string(9000, ' '), "the phrase is longer than the limit of 8 KiB"},
      {"every wendesday", "unknown word \"wendesday\" => every wednesday"},
      {"every day at", "something must follow \"at\""},
      {"at 25:00", "\"25:00\" is not a time of day"},
      {"at 13pm", "\"13pm\" is not a time of day"},
      {"on February 30", "this never happens: February has no 30th"},
      {"every hour from 9 to 5", "\"from 9 to 5\" needs am or pm"},
      {"at 3 and 5pm", "\"3\" needs am or pm"},
      {"every 5 minutes at 9am", "\"at 9am\" does not go with \"every 5 minutes\""},
      {"three times a day at 9 and 17",
       "\"three times a day\" does not agree with the times that are given"},
      {"every other Tuesday",
       "cron cannot express \"every other Tuesday\", because it does not count from one run to the "
       "next; "
       "name "
       "days of the month, such as \"the first and third Tuesday\""},
      {"every second Tuesday",
       "cron cannot count weeks, so \"every second Tuesday\" must be counted within the month => "
       "every "
       "second "
       "Tuesday of the month"},
      {"every 5 months",
       "cron cannot express \"every 5 months\", because it starts afresh each January; name the "
       "months or "
       "the years"},
      {"daily except Sundays in March",
       "\"in March\" may or may not belong to the exception; put the exception last"},
  });
}

TEST_CASE("a phrase with two readings is refused") {
  for (const std::string phrase : {"on 3/4",
                                   "at :23 of every hour from 0 through 20",
                                   "the last days of February",
                                   "on 12-25",
                                   "at 9 or 10",
                                   "at 5 and 35 past 9",
                                   "every hour from 6 to midnight",
                                   "every hour from 2000 to 2100",
                                   "every hour from 10pm to 2am on Fridays",
                                   "Friday night at 1am",
                                   "every 2 hours starting at 9am",
                                   "every hour after 6pm",
                                   "every 5 minutes monthly",
                                   "daily weekly",
                                   "every week 2 days",
                                   "every second of May",
                                   "every 2nd day of the month",
                                   "Mondays, the 1st",
                                   "Mondays and June 1",
                                   "every hour in June and on Mondays",
                                   "every Monday and the last Friday of July",
                                   "the 2nd Monday to Friday",
                                   "first day of the quarter and every Friday",
                                   "daily from November to February 2028",
                                   "daily from March",
                                   "at 9 and on Mondays",
                                   "at 9am on the 1st and 10 on Sundays",
                                   "weekdays at 9 and weekends at 11 in July"}) {
    CAPTURE(phrase);
    CHECK(!cronx::try_make(phrase));
  }
}

TEST_CASE("an error points at its word") {
  const auto made = cronx::try_make("every day at 9 please");
  REQUIRE(!made);
  CHECK(made.error().span().in(made.error().text()) == "please");
}

TEST_CASE("any jumble of clauses is refused, or gives expressions that never fire together") {
  const std::vector<std::string> pieces{"every",
                                        "every 15 minutes",
                                        "every hour",
                                        "every 90 minutes",
                                        "daily",
                                        "monthly",
                                        "twice a day",
                                        "at 9am",
                                        "at 9:30",
                                        "at :30",
                                        "from 9am to 5pm",
                                        "from 10pm to 2am",
                                        "on Mondays",
                                        "weekdays",
                                        "on the 1st",
                                        "the last Friday",
                                        "in March",
                                        "of the quarter",
                                        "March 1",
                                        "and",
                                        "and",
                                        "and",
                                        ",",
                                        "except",
                                        "to",
                                        "5",
                                        "second",
                                        "last",
                                        "the",
                                        "...",
                                        "2028",
                                        "every night",
                                        "only when it is",
                                        "half past",
                                        "-"};
  std::mt19937 random{3};
  int accepted = 0;
  for (int round = 0; round < 6000; ++round) {
    std::string phrase;
    for (auto length = 1 + random() % 6; length > 0; --length)
      phrase += pieces[random() % pieces.size()] + ' ';
    CAPTURE(phrase);
    try {
      const std::vector<std::string> expressions = cronx::make(phrase);
      std::set<std::chrono::sys_seconds> seen;
      for (const std::string& expression : expressions) {
        const cronx::Schedule schedule = cronx::Schedule::parse(expression);
        std::optional<std::chrono::sys_seconds> time = schedule.next({}, {});
        REQUIRE(time);
        for (int step = 0; step < 50 && time; ++step, time = schedule.next(*time, {}))
          CHECK(seen.insert(*time).second);
      }
      ++accepted;
    } catch (const cronx::ParseError& error) {
      CHECK(error.text() == phrase);
      CHECK(error.span().end() <= phrase.size());
    }
  }
  CHECK(accepted > 500);
}
