#include "runner/job_names.hpp"

#include <doctest/doctest.h>

#include <tuple>

#include "render/failure.hpp"
#include "runner/job_loader.hpp"
#include "runner/scripted_runner.hpp"
#include "support/process.hpp"

using namespace cronx;
using namespace cronx::test;

namespace {

std::string name_for(const std::string& command) {
  return runner::program_name(*job("@daily", command));
}

}  // namespace

TEST_CASE("no part of a variable's value becomes a name") {
  for (const std::string value : {"plain",           "'correct horse'", "\"correct horse\"",
                                  "correct\\ horse", "'a;horse'",       "a'b horse'c",
                                  "\"a\\\" horse\"", "$(cat /horse)",   "\"$(cat \"a horse\")\"",
                                  "`cat horse`",     "${A:-a horse}",   "$'a\\' horse'",
                                  "a\\%horse",       "a%horse",         "a{horse}",
                                  "(a horse)",       "'a=b horse'",     "'\\'",
                                  "$((1 + horse))",  "'a && horse'",    "\"it's horse\"",
                                  "a\\;horse"}) {
    CAPTURE(value);
    CHECK(name_for("PGPASSWORD=" + value + " pg_dump db") == "pg_dump");
    CHECK(name_for("export PGPASSWORD=" + value + "; pg_dump db") == "pg_dump");
    CHECK(name_for("cd /srv && (A=1 B=" + value + " ./pg_dump)") == "pg_dump");
  }
  CHECK(name_for("export \"KEY=a;horse\" && pg_dump") == "pg_dump");
  CHECK(name_for("KEY='never closed horse") == "job");
}

TEST_CASE("names that hold no value stay as the first release made them") {
  CHECK(name_for("cd /srv && ./backup.sh --to=s3") == "backup.sh");
  CHECK(name_for("\"/opt/my app/run.sh\" now") == "my");
  CHECK(name_for("[ \"$(date +\\%u)\" = 1 ] && report") == "report");
  CHECK(name_for("(A=1; B=2) && { C=3; run; }") == "run");
  CHECK(name_for("env A=b run") == "env");
  CHECK(name_for("sleep 5") == "sleep");
  CHECK(name_for("$HOME/bin/--x") == "x");
}

TEST_CASE("the store is told the times of an unnamed H job, and not its command") {
  const TempDir folder;
  const std::string path = folder.write(
      "crontab",
      "H H * * * curl -u secret\n# cronx: name=b\nH H * * * true\n0 6 * * * curl -u secret\n");
  runner::JobLoader loader{{.crontabs = {path}, .defaults = {{"lock"}}}, origin};
  const std::vector<runner::JobPointer> jobs = loader.load().jobs;
  REQUIRE(jobs.size() == 3);
  for (const runner::JobPointer& job : jobs) {
    const store::JobDefinition& stored = job->definition;
    CHECK_FALSE((stored.seed + stored.expression).contains("secret"));
    CHECK(Schedule::parse(stored.expression, {stored.dialect, stored.seed}) == job->plan.schedule);
  }
  CHECK(jobs[1]->definition.expression == "H H * * *");
}

TEST_CASE("an error in a crontab gives the place, and does not quote the line") {
  const TempDir folder;
  for (const std::string line :
       {"61 3 * * * PGPASSWORD=horse pg_dump", "0 3 * * PGPASSWORD=horse pg_dump",
        "export PGPASSWORD=horse", "# cronx: timout=1s on-failure='page --key horse'"}) {
    const std::string path = folder.write("crontab", line + "\n@daily true\n");
    std::string message;
    try {
      std::ignore = runner::JobLoader{{.crontabs = {path}}, origin}.load();
    } catch (const Failure& failure) {
      message = failure.what();
    }
    CAPTURE(message);
    CHECK(message.contains("crontab:1:"));
    CHECK_FALSE(message.contains("horse"));
  }
}
