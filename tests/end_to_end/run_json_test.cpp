// `run --json`: a log in which every line is JSON.

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/pipe.hpp"
#include "support/running.hpp"

namespace cronx::test {
namespace {

bool is_json_lines(const std::string& text) {
  return text.ends_with('\n') && std::ranges::all_of(lines_of(text), [](const std::string& line) {
           return nlohmann::json::accept(line);
         });
}

/// What a job wrote to one stream, put together again.
std::string written_to(const std::string& log, std::string_view stream) {
  std::string text;
  for (const LogEvent& event : events_in(log, "output")) {
    if (event.at("stream") == stream)
      text += event.at("text") + (event.contains("partial") ? "" : "\n");
  }
  return text;
}

TEST_CASE("a crontab's output becomes events, each with its stream") {
  const TempDir folder;
  std::string euros;
  for (int count = 0; count < 100'000; ++count) euros += "\u20AC";
  folder.write("says", "\"quoted\" \\ \x1b\t\r\n\nbad \xff\nx" + euros + "\nlast");
  folder.write("crontab",
               "# cronx: name=job on-success='echo hook'\n@reboot cat says; echo oops >&2\n");
  Launch launch;
  SUBCASE("apart") {}
  SUBCASE("when cronx's two streams are one") {
    launch.wrapper = {"sh", "-c", R"(exec "$@" >&2)", "sh"};
  }
  const Result result = Running{folder, {"-f", "crontab", "--quiet"}, launch}.wait();
  CHECK(result.out.empty());
  CHECK(is_json_lines(result.err));
  CHECK((written_to(result.err, "stdout") ==
         "\"quoted\" \\ \x1b\t\r\n\nbad \uFFFD\nx" + euros + "\nlast\nhook\n"));
  CHECK(written_to(result.err, "stderr") == "oops\n");
  CHECK(events_in(result.err, "output").at(0).at("job") == "job");
}

TEST_CASE("a slow reader of the log loses none of the output") {
  const TempDir folder;
  folder.write("crontab", "@reboot touch begun; seq 30000\n");
  Pipe pipe;
  Running runner{folder, {"-f", "crontab"}, {.err = pipe.write_end.get()}};
  await_file(folder, "begun");
  let_a_time_pass();
  CHECK((written_to(pipe.read(), "stdout") == Process{{"seq", "30000"}}.wait().out));
  CHECK(runner.wait().status == 0);
}

TEST_CASE("a failure to start is JSON too") {
  const TempDir folder;
  using Words = std::vector<std::string>;
  for (const auto& [words, status] : {std::pair{Words{"-f", "missing"}, 2},
                                      {Words{"61 * * * *", "--", "true"}, 2},
                                      {Words{"@daily", "--tz", "Mars", "--", "true"}, 2},
                                      {Words{"@daily", "--", "no-such-program"}, 127}}) {
    const Result result = Running{folder, words}.wait();
    CHECK(result.status == status);
    CHECK(is_json_lines(result.err));
    CHECK(events_in(result.err, "error").size() == 1);
  }
}

}  // namespace
}  // namespace cronx::test
