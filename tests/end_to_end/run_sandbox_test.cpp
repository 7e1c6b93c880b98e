// A runner on a kernel whose timers cannot report steps of the clock, as in gVisor.

#include <doctest/doctest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <filesystem>

#include "support/running.hpp"

using namespace cronx::test;

namespace {

/// Makes timerfd_settime refuse TFD_TIMER_CANCEL_ON_SET in this process, or else ends the process.
void refuse_cancel_on_set() {
  constexpr unsigned low_half = std::endian::native == std::endian::big ? 4 : 0;
  std::array<sock_filter, 6> steps{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_timerfd_settime, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[1]) + low_half),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, TFD_TIMER_CANCEL_ON_SET, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EINVAL),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog filter{steps.size(), steps.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);

  const itimerspec never{};
  const int timer = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC);
  if (timerfd_settime(timer, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, nullptr) == 0) {
    _exit(EXIT_FAILURE);
  }
}

bool filters_are_refused() noexcept {
  return Process{{"true"}, {.prepare = refuse_cancel_on_set}}.wait().status != 0;
}

}  // namespace

TEST_CASE("jobs run on schedule though timers cannot report steps" *
          doctest::skip(filters_are_refused())) {
  const TempDir folder;
  const Result result = Running{folder,
                                {every_second, "--lock", "--max-runs", "2", "--", "echo", "ran"},
                                {.prepare = refuse_cancel_on_set}}
                            .wait();
  CHECK(result.status == 0);
  CHECK(result.out == "ran\nran\n");
}

TEST_CASE("a step that no timer reports is noticed at the next wake" *
          doctest::skip(filters_are_refused() || clock_cannot_be_faked())) {
  const TempDir folder;
  Launch launch{
      .environment = faked_clock("FAKETIME_TIMESTAMP_FILE=" + folder.write("clock", "+0\n")),
      .prepare = refuse_cancel_on_set};
  launch.environment.emplace_back("FAKETIME_NO_CACHE=1");
  Running runner{folder, {every_second, "--", "true"}, launch};
  runner.await("end");
  std::filesystem::rename(folder.write("clock.new", "+1h\n"), folder / "clock");
  CHECK(std::stoi(runner.await("clock").at("step")) >= 3599);
  CHECK(runner.finish().status == 0);
}
