#include "core/crontab/anacron.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/crontab/lines.hpp"
#include "core/text/text.hpp"
#include "core/text/words.hpp"

namespace cronx {

bool has_valid_times(const AnacronLine& line) {
  constexpr std::array<std::string_view, 5> period_words{"@daily", "@weekly", "@monthly", "@yearly",
                                                         "@annually"};
  return (whole_number(line.period) > 0 || std::ranges::contains(period_words, line.period)) &&
         whole_number(line.delay) >= 0;
}

std::optional<AnacronLine> read_anacron_line(std::string_view line) {
  const Span period = word_from(line, 0);
  const Span delay = word_from(line, period.end());
  const Span name = word_from(line, delay.end());
  const Span command = word_from(line, name.end());
  const AnacronLine read{period.in(line), delay.in(line), name.in(line)};
  const bool has_name = std::ranges::count_if(read.name, is_letter) > 1 && !read.name.contains('/');
  const bool has_command =
      command.length > 0 && !std::string_view{"-*"}.contains(line[command.offset]);
  if (!has_valid_times(read) || !has_name || !has_command) return std::nullopt;
  return read;
}

std::string describe_times(const AnacronLine& line) {
  std::string period{line.period.substr(1)};
  if (const auto days = whole_number(line.period))
    period = days == 1 ? "daily" : fmt::format("every {} days", *days);
  return fmt::format("{}, after a delay of {} and at no fixed time", period,
                     counted(whole_number(line.delay).value_or(0), "minute"));
}

std::string describe(const AnacronLine& line) {
  return fmt::format(
      "this is a line of an anacrontab, which cron does not read: anacron runs {} {}",
      in_quotes(line.name), describe_times(line));
}

bool is_anacrontab(std::string_view text) {
  for (Lines lines{text}; const auto line = lines.next();) {
    const auto job = read_anacron_line(line->text);
    if ((job && job->name.starts_with("cron.")) ||
        trim(line->text).starts_with("START_HOURS_RANGE"))
      return true;
  }
  return false;
}

}  // namespace cronx
