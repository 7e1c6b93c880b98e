#pragma once

#include <chrono>
#include <random>
#include <string>
#include <vector>

#include <cronx/schedule.hpp>

namespace cronx::test {

/// An RFC 3339 time, or a date or time in UTC.
std::chrono::sys_seconds instant(std::string_view text);

/// The next `count` times, or as many as there are, as RFC 3339 joined by spaces.
std::string times_of(const Schedule& schedule, std::string_view after, int count,
                     const Zone& zone = {});

/// The error that `read` throws. Throws std::logic_error if it throws none.
template <typename Read>
ParseError error_from(Read read) {
  try {
    read();
  } catch (const ParseError& error) {
    return error;
  }
  throw std::logic_error{"no ParseError was thrown"};
}

/// Seeded, and the same with every standard library.
class Dice {
public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int between(int least, int most) {
    return least + static_cast<int>(engine_() % static_cast<unsigned>(most - least + 1));
  }
  bool chance(int percent) { return between(1, 100) <= percent; }
  template <typename Range>
  auto pick(const Range& choices) {
    return choices[between(0, static_cast<int>(std::size(choices)) - 1)];
  }

private:
  std::mt19937 engine_;
};

/// A valid expression of the `cron` dialect, drawn from all of its forms.
std::string random_expression(Dice& dice);

}  // namespace cronx::test
