#include "support/schedules.hpp"

#include <fmt/format.h>

#include <utility>

#include <cronx/time.hpp>

namespace cronx::test {
namespace {

std::string random_member(Dice& dice, int least, int most) {
  const int a = dice.between(least, most);
  const int b = dice.between(least, most);
  const int step = dice.between(1, most / 2 + 1);
  switch (dice.between(0, 6)) {
    case 0: return fmt::format("*/{}", step);
    case 1: return fmt::format("{}-{}", a, b);
    case 2: return fmt::format("{}-{}/{}", a, b, step);
    case 3: return fmt::format("{}/{}", a, step);
    default: return std::to_string(a);
  }
}

template <typename Special>
std::string random_field(Dice& dice, int least, int most, int star_percent, Special special) {
  if (dice.chance(star_percent)) return "*";
  std::string field;
  const int longer_percent = dice.chance(5) ? 90 : 30;
  do {
    const std::string unusual = dice.chance(25) ? special() : "";
    field +=
        (field.empty() ? "" : ",") + (unusual.empty() ? random_member(dice, least, most) : unusual);
  } while (dice.chance(longer_percent));
  return field;
}

}  // namespace

std::chrono::sys_seconds instant(std::string_view text) {
  return parse_time(text, Zone::utc(), {});
}

std::string times_of(const Schedule& schedule, std::string_view after, int count,
                     const Zone& zone) {
  std::string text;
  for (const auto time : schedule.upcoming(instant(after), zone)) {
    if (count-- == 0) break;
    append_time(text += text.empty() ? "" : " ", time, zone);
  }
  return text;
}

std::string random_expression(Dice& dice) {
  if (dice.chance(4))
    return fmt::format("@every {}s",
                       dice.pick(std::vector{1, 7, 20, 90, 300, 5400, 43200, 86400, 604800}));
  const auto plain = [] { return std::string{}; };
  const auto special_date = [&] {
    const int day = dice.between(1, 31);
    return dice.pick(std::vector<std::string>{"L", "LW", fmt::format("{}W", day),
                                              fmt::format("L-{}", day - 1),
                                              fmt::format("L-{}W", day - 1)});
  };
  const auto special_weekday = [&] {
    const int day = dice.between(0, 7);
    return dice.chance(30) ? fmt::format("{}L", day)
                           : fmt::format("{}#{}", day, dice.between(1, 5));
  };
  std::string text = random_field(dice, 0, 59, 15, plain);
  text += ' ' + random_field(dice, 0, 23, 30, plain);
  text += ' ' + random_field(dice, 1, 31, 50, special_date);
  text += ' ' + random_field(dice, 1, 12, 70, plain);
  text += dice.chance(15) ? " +" : " ";
  text += random_field(dice, 0, 7, 50, special_weekday);
  if (!dice.chance(20)) return text;
  text = random_field(dice, 0, 59, 20, plain) + ' ' + text;
  if (!dice.chance(40)) return text;
  char separator = ' ';
  do {
    const int first = dice.between(2020, 2040);
    const int step = dice.between(1, 9);
    text += std::exchange(separator, ',') + std::to_string(first);
    text += dice.pick(
        std::vector<std::string>{"", fmt::format("/{}", step), fmt::format("-{}", first + step)});
  } while (dice.chance(30));
  return text;
}

}  // namespace cronx::test
