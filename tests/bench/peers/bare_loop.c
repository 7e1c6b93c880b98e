// The floor for any runner: bare_loop PERIOD OFFSET PROGRAM starts PROGRAM every PERIOD seconds.

#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char** environ;

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const time_t period = atol(argv[1]);
  const time_t first = (time(NULL) / period + 1) * period + atol(argv[2]);
  const struct itimerspec setting = {.it_interval = {period, 0}, .it_value = {first, 0}};
  const int timer = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC);
  if (timerfd_settime(timer, TFD_TIMER_ABSTIME, &setting, NULL) != 0) return 1;

  uint64_t expirations;
  while (read(timer, &expirations, sizeof expirations) > 0) {
    pid_t child;
    if (posix_spawn(&child, argv[3], NULL, NULL, argv + 3, environ) != 0) return 1;
    waitpid(child, NULL, 0);
  }
  return 1;
}
