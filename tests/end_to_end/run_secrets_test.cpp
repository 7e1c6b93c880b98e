// What a job, a reader of the log and a reader of the store can learn of passwords.

#include <doctest/doctest.h>

#include <filesystem>

#include "support/running.hpp"

using namespace cronx::test;
namespace fs = std::filesystem;

namespace {

/// With no job locked, the store is never opened.
std::string unopened_store(const TempDir& folder) {
  return "unix://admin:sesame@" + folder / "none";
}

/// The name and the content of every file below `name`.
std::string everything_in(const TempDir& folder, std::string_view name) {
  std::string text;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator{folder / name}) {
    const std::string path = entry.path().lexically_relative(folder.path());
    text += path;
    if (entry.is_regular_file()) text += folder.read(path);
  }
  return text;
}

}  // namespace

TEST_CASE("a job cannot read CRONX_STORE in its runner's environment") {
  const TempDir folder;
  const Result result =
      Running{folder,
              {"@reboot", "--no-lock", "--", "sh", "-c", "cat /proc/$PPID/environ"},
              {.environment = {"CRONX_STORE=" + unopened_store(folder), "OTHER=kept"}}}
          .wait();
  CHECK(contains(result.out, "OTHER=kept"));
  CHECK_FALSE(contains(result.out, "CRONX_STORE"));
  CHECK_FALSE(contains(result.out, "sesame"));
}

TEST_CASE("a job cannot read the store's password in its runner's command line") {
  const TempDir folder;
  std::vector<std::string> arguments;
  SUBCASE("as a word of its own") { arguments = {"--store", unopened_store(folder)}; }
  SUBCASE("after =") { arguments = {"--store=" + unopened_store(folder)}; }
  arguments.insert(arguments.end(),
                   {"@reboot", "--no-lock", "--", "sh", "-c", "cat /proc/$PPID/cmdline"});
  const Result result = Running{folder, arguments}.wait();
  CHECK(contains(result.out, "*@" + folder / "none"));
  CHECK_FALSE(contains(result.out, "sesame"));
}

TEST_CASE("no part of a variable's value reaches a name, a label or the store") {
  const TempDir folder;
  folder.write("crontab",
               "@reboot PGPASSWORD='correct horse' echo one\n"
               "@reboot export KEY=\"a;horse\"; echo two\n"
               "H H * * * KEY=battery/horse echo three\n");
  const Result result =
      Running{folder, {"-f", "crontab", "--now", "--max-runs", "1", "--store", "store"}}.wait();
  const std::vector<LogEvent> lines = events_in(result.err, "output");
  CHECK(lines.size() == 3);
  for (const LogEvent& line : lines) CHECK(line.at("job").starts_with("echo-"));
  CHECK_FALSE(contains(result.err, "horse"));

  const std::string stored = everything_in(folder, "store");
  CHECK(contains(stored, "name echo-"));
  CHECK_FALSE(contains(stored, "horse"));
  CHECK_FALSE(contains(stored, "three"));
}
