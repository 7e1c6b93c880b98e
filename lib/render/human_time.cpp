#include "render/human_time.hpp"

#include <fmt/format.h>

#include <array>
#include <ctime>

#include "core/text/text.hpp"
#include "render/failure.hpp"

namespace cronx {
namespace {

using std::chrono::seconds;
using std::chrono::sys_seconds;

std::tm broken_down(sys_seconds time, seconds offset) {
  const auto day = std::chrono::floor<std::chrono::days>(time + offset);
  const std::chrono::year_month_day date{day};
  const auto second = static_cast<int>((time + offset - day).count());
  std::tm parts{};
  parts.tm_year = static_cast<int>(date.year()) - 1900;
  parts.tm_mon = static_cast<int>(static_cast<unsigned>(date.month())) - 1;
  parts.tm_mday = static_cast<int>(static_cast<unsigned>(date.day()));
  parts.tm_wday = static_cast<int>(std::chrono::weekday{day}.c_encoding());
  parts.tm_yday = static_cast<int>((day - std::chrono::sys_days{date.year() / 1 / 1}).count());
  parts.tm_hour = second / 3600;
  parts.tm_min = second / 60 % 60;
  parts.tm_sec = second % 60;
  parts.tm_gmtoff = offset.count();
  return parts;
}

}  // namespace

TimePattern::TimePattern(std::string_view pattern) : pieces_(1) {
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const std::size_t letter =
        pattern[i] == '%' ? pattern.find_first_not_of("_-0123456789^#EO", i + 1) : i;
    if (letter != i && letter != std::string_view::npos && pattern[letter] == 's') {
      pieces_.emplace_back();
    } else {
      pieces_.back() +=
          pattern.substr(i, letter == std::string_view::npos ? letter : letter - i + 1);
    }
    i = std::min(letter, pattern.size());
  }
  // So that an empty result can be told from one that did not fit.
  for (std::string& piece : pieces_) piece += ' ';
}

void TimePattern::append(std::string& out, sys_seconds time, const Zone& zone) const {
  const std::string abbreviation = zone.abbreviation(time);
  std::tm parts = broken_down(time, zone.period_at(time).offset);
  parts.tm_zone = abbreviation.c_str();
  std::array<char, 4096> text;
  for (const std::string& piece : pieces_) {
    if (&piece != &pieces_.front()) out += std::to_string(time.time_since_epoch().count());
    const std::size_t size = std::strftime(text.data(), text.size(), piece.c_str(), &parts);
    if (size == 0) throw Failure{"the time format gives over 4 KiB"};
    out.append(text.data(), size - 1);
  }
}

std::string human_time(sys_seconds time, const Zone& zone) {
  static const TimePattern pattern{"%a %F %T %Z"};
  std::string text;
  pattern.append(text, time, zone);
  return printable(text);
}

std::string relative_time(sys_seconds time, sys_seconds now) {
  constexpr std::pair<std::string_view, seconds> units[] = {{"year", std::chrono::days{365}},
                                                            {"day", std::chrono::days{1}},
                                                            {"hour", std::chrono::hours{1}},
                                                            {"minute", std::chrono::minutes{1}},
                                                            {"second", seconds{1}}};
  if (time == now) return "now";
  seconds rest = std::chrono::abs(time - now);
  std::string text = time > now ? "in " : "";
  int places = 0;
  for (const auto& [name, length] : units) {
    const auto count = rest / length;
    rest %= length;
    if (count > 0) text.append(places > 0 ? " " : "").append(counted(count, name));
    // A second unit would only be noise after ten of the first.
    if ((count > 0 || places > 0) && (++places == 2 || count >= 10)) break;
  }
  return time > now ? text : text + " ago";
}

}  // namespace cronx
