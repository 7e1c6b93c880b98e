#include <doctest/doctest.h>

#include <algorithm>
#include <ostream>

#include "commands/commands.hpp"
#include "core/text/text.hpp"
#include "support/process.hpp"

namespace cronx::test {
namespace {

void check_help(const std::vector<std::string>& arguments) {
  const Result help = cronx(arguments);
  CHECK(help.status == 0);
  CHECK(help.err.empty());
  const std::vector<std::string> lines = lines_of(help.out);
  for (const std::string& line : lines) {
    CAPTURE(line);
    CHECK(character_count(line) <= 80);
  }

  auto line = std::find(lines.begin(), lines.end(), "Examples:");
  REQUIRE(lines.end() - line > 1);
  while (++line != lines.end()) {
    CAPTURE(*line);
    CHECK(line->starts_with("  cronx "));
  }
}

TEST_CASE("all help fits 80 columns and ends with examples") {
  check_help({"--help"});
  for (const cli::Command& command : cli::all_commands()) {
    CAPTURE(command.name);
    check_help({std::string{command.name}, "--help"});
  }
}

TEST_CASE("each way to ask for help or the version") {
  const std::string overview = cronx({"--help"}).out;
  CHECK(contains(overview, "\nUsage: cronx COMMAND [options]\n"));
  CHECK(cronx({"-h"}).out == overview);
  CHECK(cronx({"help"}).out == overview);

  const std::string help = cronx({"convert", "--help"}).out;
  CHECK(contains(help, "--to TARGET           The scheduler to write for: cron, vixie,"));
  CHECK(cronx({"help", "convert"}).out == help);
  CHECK(cronx({"--help", "convert"}).out == help);
  CHECK(cronx({"convert", "@daily", "-h"}).out == help);

  const std::string version = cronx({"--version"}).out;
  CHECK(version.starts_with("cronx " CRONX_VERSION "\nzones: the system's, tzdata 20"));
  CHECK(contains(version, "\nTLS: OpenSSL "));
  CHECK(version.ends_with(is_dynamic(cronx_path()) ? "linking: dynamic\n" : "linking: static\n"));
  CHECK(cronx({"-V", "next"}).out == version);
}

}  // namespace
}  // namespace cronx::test
