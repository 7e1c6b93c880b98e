// `--machine`, on a system that the test lays out in a folder.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <filesystem>

#include "scan/machine.hpp"
#include "support/process.hpp"

using namespace cronx;
using Rows = std::vector<std::string>;
namespace fs = std::filesystem;

namespace {

struct System {
  void write(const std::string& path, std::string_view text,
             fs::perms mode = fs::perms::owner_all) const {
    fs::create_directories(fs::path{root / path}.parent_path());
    fs::permissions(root.write(path, text), mode);
  }
  void link(const std::string& path, const std::string& target) const {
    fs::create_directories(fs::path{root / path}.parent_path());
    fs::create_symlink(target, root / path);
  }
  Rows found() const {
    Rows rows;
    for (const scan::ScannedFile& file :
         scan::scan_machine({.reading = {.dialect = Dialect::vixie}}, root.path()).files) {
      for (const scan::FoundSchedule& each : file.schedules) {
        rows.push_back(fmt::format("{} {} {}",
                                   fs::path{file.path}.lexically_relative(root.path()).native(),
                                   scan::state_names.name_of(each.state), each.expression));
      }
    }
    return rows;
  }

  test::TempDir root;
};

}  // namespace

TEST_CASE("a machine's crontabs, and the scripts that they or anacron run") {
  const System system;
  system.write("etc/crontab",
               "25 6 * * * root test -x /usr/sbin/anacron || run-parts /etc/cron.daily\n");
  system.write("etc/cron.d/broken", "0 1 * * * root fine\n0 25 * * * root bad\n");
  system.write("var/spool/cron/crontabs/app", "0 2 * * * job\n");
  system.write("etc/anacrontab", "1 5 cron.daily run-parts /etc/cron.daily\n");
  system.write("etc/cron.daily/rotate", "");
  system.write("etc/cron.daily/unmarked", "", fs::perms::owner_read);
  system.write("etc/cron.weekly/orphan", "");
  CHECK(system.found() ==
        Rows{"etc/crontab active 25 6 * * *", "etc/cron.d/broken invalid 0 1 * * *",
             "etc/cron.d/broken invalid 0 25 * * *", "var/spool/cron/crontabs/app active 0 2 * * *",
             "etc/anacrontab disabled 1", "etc/cron.daily/rotate active 25 6 * * *",
             "etc/cron.daily/unmarked disabled 25 6 * * *", "etc/cron.weekly/orphan disabled "});
  system.write("usr/sbin/anacron", "");
  CHECK(system.found().at(4) == "etc/anacrontab untimed 1");
  CHECK(system.found().at(5) == "etc/cron.daily/rotate untimed 1");
}

TEST_CASE("a machine's timers are the enabled ones, as drop-ins and masks leave them") {
  const System system;
  for (const char* const name : {"plain", "idle", "masked", "changed", "each@"})
    system.write(fmt::format("usr/lib/systemd/system/{}.timer", name),
                 "[Timer]\nOnCalendar=daily\n");
  for (const char* const name : {"plain", "masked", "changed", "each@one", "gone"})
    system.link(fmt::format("etc/systemd/system/timers.target.wants/{}.timer", name), "anywhere");
  system.link("etc/systemd/system/masked.timer", "/dev/null");
  system.write("etc/systemd/system/changed.timer.d/override.conf",
               "[Timer]\nOnCalendar=\nOnCalendar=weekly\n");
  CHECK(system.found() == Rows{"etc/systemd/system/changed.timer.d/override.conf active weekly",
                               "usr/lib/systemd/system/each@.timer active daily",
                               "usr/lib/systemd/system/plain.timer active daily"});
}
