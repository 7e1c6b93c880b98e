#include <cstdio>

#include <cronx/cronx.hpp>

int main() {
  const auto schedule = cronx::Schedule::parse("0 6 * * *");
  const auto time = schedule.next(std::chrono::sys_seconds{}, cronx::Zone::named("Asia/Kolkata"));
  if (!time) return 1;
  std::printf("%s: %lld\n", cronx::explain(schedule).c_str(),
              static_cast<long long>(time->time_since_epoch().count()));
}
