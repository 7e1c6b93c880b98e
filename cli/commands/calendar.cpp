#include <fmt/format.h>

#include <chrono>
#include <optional>
#include <string>

#include <cronx/calendar.hpp>
#include <cronx/english.hpp>

#include "commands/commands.hpp"
#include "core/text/text.hpp"
#include "input.hpp"
#include "options.hpp"
#include "output/output.hpp"
#include "render/human_time.hpp"
#include "render/json.hpp"
#include "render/month_grid.hpp"
#include "render/wrap.hpp"

namespace cronx::cli {
namespace {

constexpr Option month_option{"month", "YYYY-MM", "The month to draw (default: this one)"};

std::chrono::year_month read_month(std::string_view text) {
  const bool has_shape = text.size() > 5 && text[4] == '-';
  const std::int64_t year = has_shape ? whole_number(text.substr(0, 4)).value_or(0) : 0;
  const std::int64_t month = has_shape ? whole_number(text.substr(5)).value_or(0) : 0;
  if (year < 1970 || month < 1 || month > 12) {
    throw Failure{
        fmt::format("--month: \"{}\" is not a month from 1970-01 to 9999-12; write it like 2027-03",
                    printable(text))};
  }
  return std::chrono::year{static_cast<int>(year)} / static_cast<int>(month);
}

std::chrono::year_month current_month(const Zone& zone) {
  const std::chrono::year_month_day today{
      std::chrono::floor<std::chrono::days>(zone.to_local(current_time()))};
  return today.year() / today.month();
}

void print_days_as_json(Output& output, std::chrono::year_month month, const MonthLoad& load) {
  int number = 0;
  for (const DayLoad& day : load.days) {
    const std::string date = fmt::format("{}-{:02}-{:02}", static_cast<int>(month.year()),
                                         static_cast<unsigned>(month.month()), ++number);
    output.line(json_object({{"date", date},
                             {"runs", day.runs},
                             {"clock_change", std::int64_t{day.clock_change.count()}}}));
  }
}

void print_heading(Output& output, const Input& input, std::chrono::year_month month,
                   const Zone& zone) {
  output.line(output.style().paint(Tone::bold, month_title(month)) + ", " + printable(zone.name()));
  const std::size_t jobs = input.jobs().size();
  output.line(wrapped(jobs == 1 ? explain(input.jobs()[0].schedule)
                                : fmt::format("{} jobs in {}", jobs, printable(input.name()))));
  output.line();
}

int run_calendar(const Arguments& arguments) {
  const auto given_month = arguments.value(month_option).transform(read_month);
  const Input input = read_input(find_source(arguments), arguments);
  const Zone zone = input.shown_zone();
  const std::chrono::year_month month = given_month ? *given_month : current_month(zone);
  const MonthLoad load = input.load_in(month);
  const bool is_empty = load.total() == 0;
  const auto later = is_empty ? input.first_run_from(month) : std::nullopt;

  Output output{arguments};
  if (arguments.has(json_option)) {
    print_days_as_json(output, month, load);
  } else {
    print_heading(output, input, month, zone);
    for (const std::string& line : month_grid(month, load, output.style())) output.line(line);
    if (later) output.line("The first after it is " + human_time(*later, zone));
  }
  output.flush();
  return is_empty && !later ? exit_answer_is_no : exit_done;
}

}  // namespace

Command calendar_command() {
  return {.name = "calendar",
          .summary = "Draw a month, shaded by the number of runs",
          .usages = {"[EXPR | -f FILE] [options]"},
          .groups = {input_options(), zone_options(), {"Output", {month_option, json_option}}},
          .examples = {"cronx calendar \"*/15 9-17 * * 1-5\"",
                       "cronx calendar \"30 2 * * *\" --month 2027-03 --tz America/New_York",
                       "cronx calendar -f /etc/crontab"},
          .run = run_calendar};
}

}  // namespace cronx::cli
