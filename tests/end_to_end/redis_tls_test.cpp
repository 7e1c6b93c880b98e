// rediss://, against a real server with certificates that each test makes.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "support/authority.hpp"
#include "support/redis_server.hpp"
#include "support/running.hpp"

namespace cronx::test {
namespace {

/// An authority that also starts servers, and words the parameters of their URLs.
struct RedisAuthority : Authority {
  /// A server with a new certificate for `hosts`.
  RedisServer serve(const std::string& hosts = "IP:127.0.0.1", const std::string& days = "1",
                    std::vector<std::string> arguments = {}) const {
    issue("server", hosts, days);
    arguments.insert(arguments.end(),
                     {"--tls-cert-file", files / "server.crt", "--tls-key-file",
                      files / "server.key", "--tls-ca-cert-file", files / "ca.crt"});
    return RedisServer{{.arguments = std::move(arguments), .tls = true}};
  }

  std::string trusted() const { return "?cacert=" + files / "ca.crt"; }
  std::string identity(const std::string& name) const {
    return fmt::format("&cert={0}.crt&key={0}.key", files / name);
  }
};

/// Empty if a locked job runs.
std::string refusal_at(const std::string& url, const std::string& setting = "SSL_CERT_FILE") {
  const Result result = cronx({"run", "@reboot", "--store", url, "-q", "--", "echo", "ran"},
                              {.environment = {setting}});
  CHECK(result.out == (result.status == 0 ? "ran\n" : ""));
  CHECK(result.status == (result.err.empty() ? 0 : 2));
  return result.err;
}

TEST_CASE(
    "a good certificate is trusted through cacert or SSL_CERT_FILE, and by no other authority") {
  const RedisAuthority ours;
  const RedisAuthority other;
  const RedisServer server = ours.serve();
  const std::string variable = "SSL_CERT_FILE=" + ours.files / "ca.crt";
  CHECK(refusal_at(server.url() + ours.trusted()) == "");
  CHECK(refusal_at(server.url(), variable) == "");
  CHECK(refusal_at(fmt::format("valkeys://127.0.0.1:{}", server.port()), variable) == "");
  CHECK(cronx({"status", "--store", server.url() + ours.trusted()}).out.starts_with("job\techo-"));

  CHECK(contains(refusal_at(server.url()), "name its authority with ?cacert=FILE"));
  CHECK(contains(refusal_at(server.url() + other.trusted(), variable), "certificate is refused"));
  CHECK(contains(refusal_at(server.url() + "?cacert=/no/such"),
                 "cannot read the authorities in /no/such"));
  CHECK(contains(refusal_at(server.url() + "?cacert=" + ours.files.write("junk", "junk\n")),
                 "cannot use the authorities"));
}

TEST_CASE("a certificate must be for the host, and in date, before any password is sent") {
  const RedisAuthority authority;
  const auto by_name = [&](const RedisServer& server) {
    return fmt::format("rediss://localhost:{}{}", server.port(), authority.trusted());
  };

  const RedisServer named = authority.serve("DNS:localhost");
  CHECK(contains(refusal_at(named.url(":secret@") + authority.trusted()), "IP address mismatch"));
  CHECK_FALSE(contains(named.ask({"INFO", "commandstats"}), "cmdstat_auth"));
  CHECK(refusal_at(by_name(named)) == "");

  const RedisServer elsewhere = authority.serve("DNS:other.example,IP:127.0.0.1");
  CHECK(contains(refusal_at(by_name(elsewhere)), "hostname mismatch"));

  const RedisServer expired = authority.serve("IP:127.0.0.1", "0");
  let_a_time_pass();
  CHECK(contains(refusal_at(expired.url() + authority.trusted()), "certificate has expired"));
}

TEST_CASE("a client certificate") {
  const RedisAuthority authority;
  const RedisAuthority other;
  authority.issue("client");
  other.issue("client");
  const std::string both = authority.files.write(
      "both", authority.files.read("client.crt") + authority.files.read("client.key"));
  openssl({"pkey", "-in", "client.key", "-aes128", "-passout", "pass:secret", "-out", "locked.key"},
          authority.files);

  for (const char* version : {"TLSv1.2", "TLSv1.3"}) {
    INFO(std::string{version});
    const RedisServer server = authority.serve(
        "IP:127.0.0.1", "1", {"--tls-auth-clients", "yes", "--tls-protocols", version});
    const std::string url = server.url() + authority.trusted();
    CHECK(refusal_at(url + authority.identity("client")) == "");
    CHECK(refusal_at(fmt::format("{}&cert={}", url, both)) == "");
    CHECK(contains(refusal_at(url), "wants a client certificate"));
    CHECK(contains(refusal_at(url + other.identity("client")), "refused the client's certificate"));
    const auto with_key = [&](const std::string& key) {
      return refusal_at(fmt::format("{}&cert={}&key={}", url, both, key));
    };
    CHECK(contains(with_key(other.files / "client.key"), "cannot use the client's key"));
    CHECK(contains(with_key(authority.files / "locked.key"), "has a passphrase"));
  }
}

TEST_CASE("a server that accepts and then says nothing, or speaks the other way") {
  const RedisAuthority authority;
  RedisServer server = authority.serve();
  CHECK(contains(refusal_at(fmt::format("redis://127.0.0.1:{}", server.port())), "use rediss://"));
  server.freeze();
  CHECK(contains(refusal_at(server.url() + authority.trusted()),
                 "no answer in 3 s to the TLS handshake"));

  const RedisServer plain;
  CHECK(contains(refusal_at(fmt::format("rediss://:secret@127.0.0.1:{}", plain.port())), "TLS"));
  CHECK_FALSE(contains(plain.ask({"INFO", "commandstats"}), "cmdstat_auth"));
}

TEST_CASE("a runner outlives a silence and a restart, and takes up a renewed certificate") {
  const RedisAuthority authority;
  RedisServer server = authority.serve();
  const TempDir folder;
  const std::string trusted = folder.write("trusted", authority.files.read("ca.crt"));
  Running runner{folder,
                 {every_second, "--store", server.url() + "?cacert=" + trusted, "--", "true"}};
  runner.await("end");

  server.freeze();
  runner.await("error");
  const RedisAuthority next;
  next.issue("server");
  for (const char* name : {"server.crt", "server.key", "ca.crt"})
    authority.files.write(name, next.files.read(name));
  folder.write("trusted", next.files.read("ca.crt"));
  server.restart();
  runner.await_more("end");
  CHECK(runner.finish().status == 0);
}

}  // namespace
}  // namespace cronx::test
