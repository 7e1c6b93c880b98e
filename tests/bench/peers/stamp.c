// The job that every runner is given: it prints how far into the second it has got, in
// microseconds.

#include <stdio.h>
#include <time.h>

int main(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  printf("%ld\n", now.tv_nsec / 1000);
  return 0;
}
