// Which monitor a URL is taken for, and what that is sent.

#include "runner/ping/monitors.hpp"

#include <doctest/doctest.h>

using namespace cronx;
using namespace std::chrono_literals;
using Kind = runner::RunNews::Kind;

namespace {

std::string sent(const std::string& url, Kind kind, const std::string& output = "") {
  const auto request = runner::request_for(
      sys::Url::parse(url).value(), {kind, "ID", kind == Kind::failure ? 3 : 0, 1250ms, output});
  if (!request) return "nothing";
  return (request->method == sys::HttpRequest::Method::post ? "POST " : "GET ") +
         request->url.target() + (request->body.empty() ? "" : " " + request->body);
}

}  // namespace

TEST_CASE("healthchecks") {
  CHECK(sent("https://hc-ping.com/UUID", Kind::start) == "POST /UUID/start?rid=ID");
  CHECK(sent("https://hc-ping.com/UUID", Kind::success, "out") == "POST /UUID?rid=ID out");
  CHECK(sent("https://hc-ping.com/KEY/slug/?create=1", Kind::failure) ==
        "POST /KEY/slug/3?create=1&rid=ID");
  CHECK(sent("http://checks.test/ping/fqOOd6-F4MMNuCEnzTU01w/db", Kind::start) ==
        "POST /ping/fqOOd6-F4MMNuCEnzTU01w/db/start?rid=ID");
  CHECK(sent("http://checks.test", Kind::start) == "POST /start?rid=ID");
}

TEST_CASE("Cronitor") {
  CHECK(sent("https://cronitor.link/p/KEY/db?state=complete&env=prod", Kind::start) ==
        "GET /p/KEY/db?env=prod&state=run&series=ID");
  CHECK(sent("https://cronitor.link/p/KEY/db", Kind::success, "a&b=c\n") ==
        "GET /p/KEY/db?state=complete&series=ID&status_code=0&duration=1.250&message=a%26b%3Dc");
  CHECK(sent("http://proxy.test/ping/0123456789abcdef0123456789abcdef/db", Kind::failure) ==
        "GET /ping/0123456789abcdef0123456789abcdef/db"
        "?state=fail&series=ID&status_code=3&duration=1.250&msg=exit%20status%203");
}

TEST_CASE("Uptime Kuma, with the URL as its page offers it") {
  const std::string url = "https://kuma.test/api/push/TOKEN?status=up&msg=OK&ping=";
  CHECK(sent(url, Kind::start) == "nothing");
  CHECK(sent(url, Kind::success) == "GET /api/push/TOKEN?msg=OK&status=up&ping=1250");
  CHECK(sent(url, Kind::failure) ==
        "GET /api/push/TOKEN?status=down&ping=1250&msg=exit%20status%203");

  // The end is kept, from the start of a character.
  CHECK(sent(url, Kind::failure, "\u20AC" + std::string(249, 'x'))
            .ends_with("msg=" + std::string(249, 'x')));
}

TEST_CASE("Sentry") {
  const std::string url = "https://o1.ingest.sentry.io/api/42/cron/db/KEY/";
  CHECK(sent(url, Kind::start) == "GET /api/42/cron/db/KEY/?status=in_progress&check_in_id=ID");
  CHECK(sent(url, Kind::success, "out") == "GET /api/42/cron/db/KEY/?status=ok&check_in_id=ID");
  CHECK(sent(url, Kind::failure) == "GET /api/42/cron/db/KEY/?status=error&check_in_id=ID");
}

TEST_CASE("a URL cannot carry a header, and a redirect is read from where it came") {
  CHECK_FALSE(sys::Url::parse("http://a.test/b\r\nX: y"));
  CHECK_FALSE(sys::Url::parse("http:///b"));
  const sys::Url url = sys::Url::parse("HTTPS://u:p%40@[::1]:8443/a/b?c").value();
  CHECK(url.credentials == "u:p@");
  CHECK(url.authority() == "[::1]:8443");
  CHECK(url.resolve("d?e").value().target() == "/a/d?e");
  CHECK(url.resolve("?e").value().target() == "/a/b?e");
  CHECK(url.resolve("/d").value().authority() == "[::1]:8443");
  CHECK(url.resolve("//other.test/d").value().port == 443);
}
