// Records exactly as the program wrote them at commit f04388a. Stores hold such records, so these
// bytes must never be edited or made anew.

#include <doctest/doctest.h>

#include "support/running.hpp"
#include "support/shared_store.hpp"

using namespace cronx::test;

namespace {

/// Two of this job's three times have run, and the first of them failed.
constexpr const char* backup_schedule = "0-2 0 6 2 6 * 2025";
constexpr const char* backup_record = R"(cronx-record 1
name backup
schedule 0-2%200%206%202%206%20%2A%202025 cron  - - Asia%2FKolkata
jitter 0
until -
since 1748824198
written 1799217169591
claimed 1748824200 1
early
skipped
paused -
run 4348127735403840816 1748824200 1748824200 web-1 1799217168566 1799217168572 3 5
run 6375982954928808043 1748824201 1748824201 web-1 1799217169563 1799217169591 0 8
check 8c2f54364832d31d
)";

/// This line's one time has run.
constexpr const char* unnamed_line = "H(0-3) 0 6 2 6 * 2025 cd / && echo report\n";
constexpr const char* unnamed_job = "echo-ae042ac1607c";
constexpr const char* unnamed_record = R"(cronx-record 1
name echo-ae042ac1607c
schedule H%280-3%29%200%206%202%206%20%2A%202025 cron cd%20%2F%20%26%26%20echo%20report - - UTC
jitter 0
until -
since 1748843998
written 1799217172651
claimed 1748844001 0
early
skipped
paused -
run -8066792663084603843 1748844001 1748844001 web-1 1799217172619 1799217172651 0 13
check 5b341e8d446753ec
)";

constexpr std::string_view backup_runs =
    "run\tbackup\tok\t2025-06-02T06:00:01+05:30\t2025-06-02T06:00:01+05:30\tweb-1\t0\t8ms\n"
    "run\tbackup\tfailed\t2025-06-02T06:00:00+05:30\t2025-06-02T06:00:00+05:30\tweb-1\t3\t5ms\n";
constexpr std::string_view unnamed_runs =
    "run\techo-ae042ac1607c\tok\t2025-06-02T06:00:01+00:00\t2025-06-02T06:00:01+00:00\tweb-1\t0\t"
    "13ms\n";

std::string status_text(const SharedStore& store) {
  return cronx::test::cronx({"status", "--store", store.location()}).out;
}

Result catch_up_backup(const SharedStore& store, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.end(),
                   {backup_schedule, "--tz", "Asia/Kolkata", "--name", "backup", "--catch-up",
                    "--store", store.location(), "--", "printenv", "CRONX_SCHEDULED"});
  return Running{store.folder, arguments}.wait();
}

}  // namespace

TEST_CASE("status shows the first release's records as that release did") {
  const std::string expected =
      std::string{"job\tbackup\toverdue\t-\t0-2 0 6 2 6 * 2025\t"}
          .append("no runner claimed 2025-06-02T06:00:02+05:30\n")
          .append(backup_runs)
          .append("job\techo-ae042ac1607c\tok\t-\tH(0-3) 0 6 2 6 * 2025\t-\n")
          .append(unnamed_runs);
  for (const std::string& kind : SharedStore::kinds()) {
    CAPTURE(kind);
    const SharedStore store{kind};
    store.plant("backup", backup_record);
    store.plant(unnamed_job, unnamed_record);
    CHECK(status_text(store) == expected);
  }
}

TEST_CASE("a runner honours the first release's claims, and carries on from them") {
  for (const std::string& kind : SharedStore::kinds()) {
    CAPTURE(kind);
    const SharedStore store{kind};
    store.plant("backup", backup_record);
    const Result up_to_last_claim =
        catch_up_backup(store, {"--until", "2025-06-02T06:00:01+05:30"});
    CHECK(up_to_last_claim.status == 1);
    CHECK(up_to_last_claim.out.empty());

    store.plant("backup", backup_record);
    const Result rest = catch_up_backup(store);
    CHECK(rest.out == "2025-06-02T06:00:02+05:30\n");
    CHECK(events_in(rest.err, "missed").empty());
    const std::string status = status_text(store);
    CHECK(status.starts_with("job\tbackup\tok\t"));
    CHECK(lines_of(status).size() == 4);
    CHECK(status.ends_with(backup_runs));
  }
}

TEST_CASE("an unnamed job keeps the first release's name, time and runs, but not its command") {
  for (const std::string& kind : SharedStore::kinds()) {
    CAPTURE(kind);
    const SharedStore store{kind};
    store.plant(unnamed_job, unnamed_record);
    store.folder.write("crontab", unnamed_line);
    const Result result = Running{
        store.folder,
        {"-f", "crontab", "--catch-up", "--now", "--store",
         store.location()}}.wait();
    const std::vector<LogEvent> starts = events_in(result.err, "start");
    REQUIRE(starts.size() == 1);
    CHECK(starts[0].at("job") == unnamed_job);
    CHECK(starts[0].at("cause") == "start-up");

    const std::string status = status_text(store);
    CHECK(status.starts_with("job\techo-ae042ac1607c\tok\t-\t1 0 6 2 6 * 2025\t-\n"));
    CHECK(lines_of(status).size() == 3);
    CHECK(status.ends_with(unnamed_runs));
    CHECK_FALSE(contains(store.record(unnamed_job), "report"));
  }
}

TEST_CASE("records keep their times though their dialect or zone is now refused") {
  const struct {
    const char* name;
    const char* record;
    const char* time;
  } cases[] = {
      {"days", R"(cronx-record 1
name days
schedule %40every%202d kubernetes  - - UTC
jitter 0
until -
since 1748840400
written 1799314811922
claimed
early
skipped
paused -
check 647e18d73e9aec8a
)",
       "T00:00:00+00:00"},
      {"leap", R"(cronx-record 1
name leap
schedule 0%208%20%2A%20%2A%20%2A cron  - - right%2FEurope%2FBerlin
jitter 0
until -
since 1748833227
written 1799314813932
claimed
early
skipped
paused -
check 932c38fccf07da72
)",
       "T08:00:00+0"},
      {"prefix", R"(cronx-record 1
name prefix
schedule CRON_TZ%3DAsia%2FTokyo%200%206%20%2A%20%2A%20%2A kubernetes  - - Asia%2FTokyo
jitter 0
until -
since 1748840400
written 1799314810925
claimed
early
skipped
paused -
check 2fd50378d5f0f124
)",
       "T06:00:00+09:00"},
      {"wrapped", R"(cronx-record 1
name wrapped
schedule cron%280%206%20%2A%20%2A%20%3F%20%2A%29 vixie  - - UTC
jitter 0
until -
since 1748840400
written 1799314812927
claimed
early
skipped
paused -
check 9167e9cf43267966
)",
       "T06:00:00+00:00"},
  };
  for (const auto& [name, record, time] : cases) {
    const SharedStore store{SharedStore::kinds().front()};
    store.plant(name, record);
    const std::string status = status_text(store);
    CHECK(contains(status, "\toverdue\t"));
    CHECK(contains(status, time));
  }
}
