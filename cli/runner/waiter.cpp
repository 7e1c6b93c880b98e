#include "runner/waiter.hpp"

#include <fcntl.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <csignal>

#include <cronx/time.hpp>

#include "runner/system.hpp"

namespace cronx::cli {
namespace {

using namespace std::chrono_literals;

Descriptor collect_signals() {
  sigset_t answered;
  sigemptyset(&answered);
  for (const int number : {SIGTERM, SIGINT, SIGQUIT, SIGHUP, SIGUSR1, SIGUSR2, SIGCHLD}) {
    sigaddset(&answered, number);
  }
  pthread_sigmask(SIG_SETMASK, &answered, nullptr);
  std::signal(SIGCHLD,
              SIG_DFL);  // If the parent left it ignored, the kernel would discard jobs' statuses.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return Descriptor{
      checked(signalfd(-1, &answered, SFD_CLOEXEC | SFD_NONBLOCK), "wait for signals")};
}

timespec time_until(SteadyTime deadline) {
  // Long waits are cut to a length that nanoseconds can hold.
  const auto now = std::chrono::steady_clock::now();
  const SteadyTime horizon =
      std::chrono::floor<std::chrono::milliseconds>(now) + std::chrono::years{1};
  const std::chrono::nanoseconds left =
      std::max<std::chrono::nanoseconds>(std::min(deadline, horizon) - now, 0ns);
  return {left / 1s, (left % 1s).count()};
}

}  // namespace

void fill_standard_descriptors() {
  for (int number = STDIN_FILENO; number <= STDERR_FILENO; ++number) {
    if (fcntl(number, F_GETFD) < 0) checked(open("/dev/null", O_RDWR), "open /dev/null");
  }
}

Waiter::Waiter()
    : signals_(collect_signals()),
      timer_(
          checked(timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK), "create a timer")) {}

bool Waiter::set_timer(std::chrono::sys_seconds wake) {
  if (std::exchange(timer_set_to_, wake) == wake) return true;
  const itimerspec setting{.it_interval = {}, .it_value = {wake.time_since_epoch().count(), 0}};
  const int result =
      timerfd_settime(timer_.get(), TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &setting, nullptr);
  if (result < 0 && errno == ECANCELED) return false;
  checked(result, "set a timer");
  return true;
}

std::vector<int> Waiter::wait(std::vector<pollfd>& interests,
                              std::optional<std::chrono::sys_seconds> wake,
                              std::optional<SteadyTime> deadline) {
  if (!set_timer(wake.value_or(latest_time))) deadline = SteadyTime{};
  const timespec timeout = time_until(deadline.value_or(SteadyTime{}));
  interests.push_back({signals_.get(), POLLIN, 0});
  interests.push_back({timer_.get(), POLLIN, 0});
  if (ppoll(interests.data(), interests.size(), deadline ? &timeout : nullptr, nullptr) < 0 &&
      errno != EINTR) {
    checked(-1, "wait");
  }

  // Setting the timer again is what clears it, whether it expired or the clock was stepped.
  if (interests.back().revents != 0) timer_set_to_.reset();
  interests.pop_back();
  const bool signalled = interests.back().revents != 0;
  interests.pop_back();
  return signalled ? read_signals() : std::vector<int>{};
}

std::vector<int> Waiter::read_signals() {
  std::vector<int> numbers;
  signalfd_siginfo info{};
  while (::read(signals_.get(), &info, sizeof info) > 0)
    numbers.push_back(static_cast<int>(info.ssi_signo));
  return numbers;
}

}  // namespace cronx::cli
