// Times one operation of the library over a file of inputs. See speed.py for the protocol.

#include <cstdio>
#include <ctime>
#include <fstream>
#include <future>
#include <stdexcept>

#include <cronx/cronx.hpp>

namespace {

using std::chrono::seconds;
using std::chrono::sys_seconds;

double processor_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

/// Calls `operation` with each index below `count` in turn, for a tenth of a second. Returns
/// nanoseconds a call.
template <typename Operation>
double measure(std::size_t count, Operation operation) {
  const double start = processor_seconds();
  std::size_t calls = 0;
  for (std::size_t rounds = 1; processor_seconds() - start < 0.1; rounds *= 2) {
    for (std::size_t round = 0; round < rounds; ++round) {
      for (std::size_t i = 0; i < count; ++i) {
        const auto result = operation(i);
        asm volatile("" : : "r"(&result) : "memory");  // Keeps the work from being optimised away.
      }
    }
    calls += rounds * count;
  }
  return (processor_seconds() - start) * 1e9 / static_cast<double>(calls);
}

double run(std::string_view name, const std::vector<std::string>& texts, const cronx::Zone& zone,
           sys_seconds base) {
  const std::size_t count = texts.size();
  if (name == "parse")
    return measure(count, [&](std::size_t i) { return cronx::Schedule::parse(texts[i]); });
  if (name == "check")
    return measure(
        count, [&](std::size_t i) { return cronx::check(texts[i], {.zone = zone, .now = base}); });

  std::vector<cronx::Schedule> schedules;
  std::vector<std::string> sentences;
  for (const std::string& text : texts) {
    schedules.push_back(cronx::Schedule::parse(text));
    sentences.push_back(cronx::explain(schedules.back()));
  }
  std::uint32_t state = 1;
  const auto random_start = [&] {
    return base + seconds{(state = state * 1664525 + 1013904223) >> 5};
  };

  if (name == "next")
    return measure(count, [&](std::size_t i) { return schedules[i].next(random_start(), zone); });
  if (name == "prev")
    return measure(count, [&](std::size_t i) { return schedules[i].prev(random_start(), zone); });
  if (name == "describe")
    return measure(count,
                   [&](std::size_t i) { return cronx::explain(cronx::Schedule::parse(texts[i])); });
  if (name == "make")
    return measure(count, [&](std::size_t i) { return cronx::make(sentences[i]); });
  if (name == "convert")
    return measure(
        count, [&](std::size_t i) { return cronx::convert(schedules[i], cronx::Dialect::quartz); });
  if (name != "step") throw std::invalid_argument{"unknown operation"};
  constexpr int steps = 100;
  return measure(count,
                 [&](std::size_t i) {
                   const cronx::Upcoming times = schedules[i].upcoming(random_start(), zone);
                   auto time = times.begin();
                   for (int step = 1; step < steps && time != times.end(); ++step) ++time;
                   return time == times.end();
                 }) /
         steps;
}

/// The mean cost of `next` when eight threads share a zone.
double run_threads(const std::vector<std::string>& texts, const cronx::Zone& zone,
                   sys_seconds base) {
  std::vector<std::future<double>> threads(8);
  for (auto& thread : threads)
    thread = std::async(std::launch::async, [&] { return run("next", texts, zone, base); });
  double total = 0;
  for (auto& thread : threads) total += thread.get();
  return total / static_cast<double>(threads.size());
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 5) throw std::invalid_argument{"usage: cronx_bench OPERATION FILE ZONE UNIX_TIME"};
    std::vector<std::string> texts;
    std::ifstream file{argv[2]};
    for (std::string line; std::getline(file, line);) texts.push_back(line);
    const std::string_view name = argv[1];
    const cronx::Zone zone = cronx::Zone::named(argv[3]);
    const sys_seconds base{seconds{std::stoll(argv[4])}};
    std::printf("%.1f\n",
                name == "threads" ? run_threads(texts, zone, base) : run(name, texts, zone, base));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
