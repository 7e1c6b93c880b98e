// `run --ping`, against monitors of the tests' own that are well, slow, dead, failing and moved.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <csignal>
#include <regex>

#include "support/mock_monitor.hpp"
#include "support/running.hpp"

namespace cronx::test {
namespace {

using Request = MockMonitor::Request;

/// Runs `script` once. The log must keep the URL's secret.
Result run_pinging(const std::string& url, const std::string& script = "true",
                   std::vector<std::string> options = {}, const Launch& launch = {}) {
  const TempDir folder;
  options.insert(options.end(), {"@reboot", "--ping", url, "--", "sh", "-c", script});
  Result result = Running{folder, options, launch}.wait();
  CHECK_FALSE(contains(result.err, "sesame"));
  CHECK_FALSE(contains(result.err, "127.0.0.1"));
  return result;
}

Launch trusting(const Authority& authority) {
  return {.environment = {"SSL_CERT_FILE=" + authority.files / "ca.crt"}};
}

/// The paths that were asked for, with spaces between them.
std::string paths(const MockMonitor& monitor) {
  std::string text;
  for (const Request& request : monitor.requests())
    text += (text.empty() ? "" : " ") + request.target.substr(0, request.target.find('?'));
  return text;
}

/// Uptime Kuma has no start, so a run is one ping.
constexpr const char* one_ping = "/api/push/sesame";

std::string last_error(const Result& result) {
  const std::vector<LogEvent> errors = events_in(result.err, "error");
  return errors.empty() ? "none" : errors.back().at("message");
}

TEST_CASE("a run is a start and a result, with one id and nothing of the job") {
  const Authority authority;
  MockMonitor::Settings settings;
  SUBCASE("over HTTP") {}
  SUBCASE("over HTTPS") { settings.authority = &authority; }
  const MockMonitor monitor{settings};
  const Result result = run_pinging(monitor.url("/sesame"), "echo private $CRONX_ATTEMPT; exit 3",
                                    {"--retries", "1", "--retry-delay", "0"}, trusting(authority));
  CHECK(result.status == 3);
  CHECK(last_error(result) == "none");
  REQUIRE(paths(monitor) == "/sesame/start /sesame/3");
  const std::vector<Request> requests = monitor.requests();
  const std::string id = requests[0].target.substr(requests[0].target.find("?rid=") + 5);
  CHECK(std::regex_match(
      id, std::regex{"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"}));
  CHECK(requests[1].target.ends_with(id));
  for (const Request& request : requests)
    CHECK_FALSE(contains(request.headers + request.body, "private"));
}

TEST_CASE("--ping-output sends the end of the output, which is still passed on") {
  const MockMonitor monitor;
  const Result result = run_pinging(monitor.url("/sesame"), "seq 20000", {"--ping-output"});
  CHECK(lines_of(result.out).size() == 20'000);
  CHECK(monitor.requests().at(1).body == result.out.substr(result.out.size() - 10'000));
}

TEST_CASE("a name is looked up, and a password in the URL is sent as HTTP has it") {
  const Authority authority;
  const MockMonitor monitor{{.authority = &authority, .certified = "DNS:localhost"}};
  CHECK(last_error(run_pinging(monitor.url(one_ping, "open:sesame@localhost"), "true", {},
                               trusting(authority))) == "none");
  const std::string headers = monitor.requests().at(0).headers;
  CHECK(contains(headers, "Host: localhost:"));
  CHECK(contains(headers, "Authorization: Basic b3BlbjpzZXNhbWU=\r\n"));
}

TEST_CASE("a server that cannot prove its name is told nothing") {
  const Authority authority;
  const MockMonitor monitor{{.authority = &authority, .certified = "DNS:other.test"}};
  SUBCASE("the wrong name") {
    CHECK(contains(last_error(run_pinging(monitor.url(one_ping), "true", {}, trusting(authority))),
                   "IP address mismatch"));
  }
  SUBCASE("an unknown authority") {
    CHECK(
        contains(last_error(run_pinging(monitor.url(one_ping), "true", {}, trusting(Authority{}))),
                 "SSL_CERT_FILE can name"));
  }
  CHECK(monitor.requests().empty());
}

TEST_CASE("a ping is tried again after a 5xx or a 429, but not after a 404") {
  const MockMonitor shaky{{.reply = [](const Request&, std::size_t count) {
    return std::array{"503 Busy", "429 Slow down", "200 OK"}.at(count);
  }}};
  const TempDir folder;
  Running runner{folder, {"@yearly", "--now", "--ping", shaky.url(one_ping), "--", "true"}};
  shaky.await(3);
  CHECK(last_error(runner.finish()) == "none");

  const MockMonitor unknown{{.reply = [](const auto&, auto) { return "404 Not Found"; }}};
  const Result result = run_pinging(unknown.url(one_ping));
  CHECK(result.status == 0);
  CHECK(unknown.requests().size() == 1);
  CHECK(last_error(result) ==
        "cannot tell the monitor of a success: the answer was HTTP status 404");
}

TEST_CASE("a dead monitor fails no job, and its loss is logged") {
  const Authority authority;
  const Result result = run_pinging(fmt::format("https://127.0.0.1:{}/sesame", free_port()), "true",
                                    {}, trusting(authority));
  CHECK(result.status == 0);
  CHECK(last_error(result).starts_with("cannot tell the monitor of a success"));
}

TEST_CASE("a silent monitor holds up no job and no other monitor, and exit only briefly") {
  const MockMonitor silent{{.reply = [](const auto&, auto) { return ""; }}};
  const MockMonitor well;
  const TempDir folder;
  folder.write(
      "crontab",
      crontab_of(100, fmt::format("# cronx: ping={}\n@reboot true", silent.url("/sesame"))) +
          fmt::format("# cronx: ping={}\n* * * * * * true\n", well.url("/sesame")));
  Running runner{folder, {"-f", "crontab"}};
  runner.await("end", 102);
  well.await(4);
  const Result result = runner.finish();
  CHECK(result.status == 0);
  CHECK(events_in(result.err, "error").size() == 200);
  CHECK(contains(last_error(result), "had not answered when cronx had to exit"));
}

TEST_CASE("a redirect is followed on the same host, and never out of TLS") {
  const Authority authority;
  const MockMonitor secure{{.authority = &authority}};
  const MockMonitor plain;
  const auto moved_to = [](const std::string& location) {
    return [location](const Request& request, std::size_t) {
      return request.target == "/new" ? "200 OK" : "301 Moved\r\nLocation: " + location;
    };
  };
  const auto outcome = [&](const MockMonitor& monitor, const char* path = one_ping) {
    return last_error(
        run_pinging(monitor.url(path), "echo said", {"--ping-output"}, trusting(authority)));
  };
  const MockMonitor renamed{{.reply = moved_to("/new")}};
  CHECK(outcome(renamed, "/sesame") == "none");
  CHECK(paths(renamed) == "/sesame/start /new /sesame /new");
  CHECK(renamed.requests().back().body == "said\n");
  CHECK(outcome(MockMonitor{{.reply = moved_to(secure.url("/new"))}}) == "none");
  CHECK(paths(secure) == "/new");

  CHECK(contains(outcome(MockMonitor{{.reply = moved_to("/again")}}), "too many times"));
  CHECK(contains(outcome(MockMonitor{{.reply = moved_to(plain.url("/new", "localhost"))}}),
                 "to another host"));
  CHECK(contains(
      outcome(MockMonitor{{.reply = moved_to(plain.url("/new")), .authority = &authority}}),
      "from HTTPS to HTTP"));
  CHECK(plain.requests().empty());
}

TEST_CASE("env:NAME is read for each run, from the env file, the crontab or the environment") {
  const MockMonitor monitor;
  const TempDir folder;
  folder.write("env", "URL=" + monitor.url("/api/push/first"));
  folder.write(
      "crontab",
      fmt::format("# cronx: name=inherited\n@yearly true\nURL={}\n# cronx: name=own\n@yearly true\n"
                  "# cronx: name=file env-file=env\n@yearly true\n",
                  monitor.url("/api/push/own")));
  const Running runner{folder,
                       {"-f", "crontab", "--ping", "env:URL"},
                       {.environment = {"URL=" + monitor.url("/api/push/inherited\n")}}};
  runner.await("schedule");
  std::size_t count = 0;
  for (const char* const name : {"inherited", "own", "file", "file"}) {
    runner.jobs({"run", name});
    if (monitor.await(++count).size() == 3)
      folder.write("env", "URL=" + monitor.url("/api/push/second"));
  }
  CHECK(paths(monitor) == "/api/push/inherited /api/push/own /api/push/first /api/push/second");
}

TEST_CASE("a bad URL is refused at start, and shown nowhere") {
  for (const char* const url :
       {"sesame", "ftp://a.test/sesame", "https://a.test/sesame street", "env:UNSET", "env:BAD"}) {
    CAPTURE(url);
    const Result result = cronx({"run", "@reboot", "--ping", url, "--", "true"},
                                {.environment = {"UNSET", "BAD=sesame"}});
    CHECK(result.status == 2);
    CHECK(result.err.starts_with("cronx: ping: "));
    CHECK_FALSE(contains(result.err, "sesame"));
  }
  for (const char* const lines :
       {"# cronx: ping=a.test/sesame\n", "# cronx: ping= https://a.test/sesame\n",
        "# cronx: ping:https://a.test/sesame\n", "https://a.test/sesame\n"}) {
    CAPTURE(lines);
    const Result result =
        cronx({"run", "-f", "-"}, {.input = std::string{lines} + "@reboot true\n"});
    CHECK(result.status == 2);
    CHECK_FALSE(contains(result.err, "sesame"));
  }
}

TEST_CASE("the URL is taken out of the runner's command line") {
  const MockMonitor monitor;
  const Result result = run_pinging(monitor.url("/sesame"), "cat /proc/$PPID/cmdline");
  CHECK(contains(result.out, "http://***"));
  CHECK_FALSE(contains(result.out, "sesame"));
}

}  // namespace
}  // namespace cronx::test
