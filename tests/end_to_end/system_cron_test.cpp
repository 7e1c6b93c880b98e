// Files that the system's cron runs. No daemon is needed: cronx only looks for one.

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "support/mounts.hpp"
#include "support/process.hpp"

namespace cronx::test {
namespace {

namespace fs = std::filesystem;

/// A machine whose daemon is called `program`, as far as PATH shows.
class Machine {
public:
  explicit Machine(const std::string& program) {
    folder.write(program, "");
    if (program == "busybox") fs::create_symlink("busybox", folder / "crond");
    fs::create_directory(folder / "cron.d");
  }

  Result run(std::vector<std::string> arguments, const std::string& input = "") const {
    return cronx(std::move(arguments),
                 {.input = input, .environment = {"PATH=" + folder.path().string()}});
  }

  /// With the folder cron.d mounted at /etc/cron.d.
  Result run_in_place(std::vector<std::string> arguments) const {
    return cronx(std::move(arguments),
                 {.environment = {fmt::format("PATH={}:/usr/bin:/bin", folder.path().string())},
                  .wrapper = with_mount(folder / "cron.d", "/etc/cron.d")});
  }

  TempDir folder;
};

bool has_no_place() noexcept { return mounts_are_refused() || access("/etc/cron.d", F_OK) != 0; }

const std::vector<std::string> first_time{"next", "--system", "--from", "2027-01-01T00:00Z",
                                          "-n",   "1"};
constexpr const char* tokyo = "CRON_TZ=Asia/Tokyo\n0 6 * * * root job\n";

TEST_CASE("a system crontab is read by the rules of the cron that is installed") {
  const Result debian = Machine{"cron"}.run(first_time, tokyo);
  CHECK(debian.out == "2027-01-01T06:00:00+00:00\tjob\n");
  CHECK(contains(debian.err, "warning: Debian's cron ignores CRON_TZ"));

  const Result red_hat = Machine{"crond"}.run(first_time, tokyo);
  CHECK(red_hat.out == "2027-01-02T06:00:00+09:00\tjob\n");
  CHECK(red_hat.err.empty());

  // busybox has no system crontabs, so this one must be for another machine.
  CHECK(Machine{"busybox"}.run(first_time, tokyo).out == debian.out);
}

TEST_CASE("so is the user's own crontab") {
  const Machine alpine{"busybox"};
  chmod(alpine.folder.write("crontab", "#!/bin/sh\necho '0 0 */2 * * job'\n").c_str(), 0700);
  CHECK(alpine.run({"next", "--from", "2027-01-01", "-n", "1"}).out ==
        "2027-01-02T00:00:00+00:00\tjob\n");
}

TEST_CASE("one bad line stops a preview for Debian's cron, and is left out for cronie") {
  const std::string text = "0 0 L * * root a\n0 6 * * * root b\n0 5 * * * root c";
  const Result debian = Machine{"cron"}.run(first_time, text);
  CHECK(debian.status == 2);
  CHECK(debian.out.empty());
  CHECK(contains(debian.err, "<stdin> has 2 errors"));

  const Machine red_hat{"crond"};
  const Result rest = red_hat.run(first_time, text);
  CHECK(rest.out == "2027-01-01T06:00:00+00:00\tb\n");
  CHECK(lines_of(rest.err).size() == 2);
  CHECK(red_hat.run({"convert", "--system", "--to", "cron"}, text).status == 1);
  CHECK(red_hat.run({"check", "--system"}, text).status == 1);
}

TEST_CASE("to check, --tz is where a system crontab will run") {
  const Machine debian{"cron"};
  const Result result =
      debian.run({"check", "--strict", "--system", "--tz", "Europe/Berlin"}, "30 2 * * * root a\n");
  CHECK(result.status == 1);
  CHECK(contains(result.out, "[dst-gap]"));
  CHECK_FALSE(contains(
      debian.run({"explain", "-v", "--system", "--tz", "Europe/Berlin"}, "30 2 * * * root a\n").out,
      "dst-gap"));
}

TEST_CASE("cronx itself runs a system crontab by its own rules, however the file was saved") {
  const std::string user = getpwuid(geteuid())->pw_name;
  const std::vector<std::string> once{"run",   "-f",    "-",          "--system",
                                      "--raw", "--now", "--max-runs", "1"};
  const Machine debian{"cron"};
  CHECK(debian.run(once, "MAILTO=\r\n0 0 L * * " + user + " echo ran").out == "ran\n");

  std::vector<std::string> as_cronie = once;
  as_cronie.append_range(std::array{"--dialect", "cronie"});
  CHECK(debian.run(as_cronie, "-@daily " + user + " -n echo ran").out == "ran\n");
  CHECK(contains(debian.run(once, "@daily " + user + " -n echo ran").err, "cronie's option"));
}

TEST_CASE("a name that the daemon passes over is an error") {
  const auto status = [](const char* daemon, const std::string& name,
                         const char* text = "@daily root a\n") {
    const Machine machine{daemon};
    return machine.run({"check", "--system", "-f", machine.folder.write(name, text)}).status;
  };
  CHECK(status("cron", "cron.d/backup_2-b") == 0);
  CHECK(status("cron", "cron.d/backup.cron") == 1);
  CHECK(status("cron", "backup.cron") == 0);
  CHECK(status("cron", "cron.d/.placeholder", "# Keep this folder.\n") == 0);
  CHECK(status("crond", "cron.d/backup.cron") == 0);
  CHECK(status("crond", "cron.d/backup.rpmnew") == 1);
}

TEST_CASE("in its place, a file's mode and users count too" * doctest::skip(has_no_place())) {
  const auto findings = [](const char* daemon, mode_t mode, const char* user = "root") {
    const Machine machine{daemon};
    chmod(machine.folder.write("cron.d/job", fmt::format("@daily {} a\n", user)).c_str(), mode);
    return machine.run_in_place({"check", "-f", "/etc/cron.d/job"}).out;
  };
  CHECK(findings("cron", 0755).empty());
  CHECK(contains(findings("cron", 0664), "others than root may write to [ignored-file]"));
  CHECK(contains(findings("crond", 0755), "is executable [ignored-file]"));
  CHECK(contains(findings("cron", 0644, "no-such-account"), "[unknown-user]"));
  CHECK(contains(findings("busybox", 0644), "busybox has no system crontabs"));
}

TEST_CASE("standard input is a user's crontab in any folder" *
          doctest::skip(access("/etc/cron.d", X_OK) != 0)) {
  CHECK(cronx({"explain"}, {.input = "@daily echo hi\n", .directory = "/etc/cron.d"}).out ==
        "1\tAt 00:00 every day\techo hi\n");
}

}  // namespace
}  // namespace cronx::test
