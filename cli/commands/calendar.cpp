#include <algorithm>

#include <fmt/format.h>

#include <cronx/agenda.hpp>
#include <cronx/calendar.hpp>
#include <cronx/english.hpp>
#include <cronx/time.hpp>

#include "commands/commands.hpp"
#include "core/text/text.hpp"
#include "input.hpp"
#include "options.hpp"
#include "output/month_grid.hpp"
#include "output/output.hpp"
#include "render/human_time.hpp"
#include "render/json.hpp"

namespace cronx::cli {
namespace {

using std::chrono::year_month;

constexpr Option month_option{"month", "YYYY-MM", "The month to draw (default: this one)"};

year_month chosen_month(const Arguments& arguments, const Zone& zone) {
  const std::optional<std::string> given = arguments.value(month_option);
  if (!given) {
    const std::chrono::year_month_day today{
        std::chrono::floor<std::chrono::days>(zone.to_local(current_time()))};
    return today.year() / today.month();
  }
  const std::string_view text = *given;
  const bool has_shape = text.size() > 5 && text[4] == '-';
  const std::int64_t year = has_shape ? whole_number(text.substr(0, 4)).value_or(0) : 0;
  const std::int64_t month = has_shape ? whole_number(text.substr(5)).value_or(0) : 0;
  if (year < 1970 || month < 1 || month > 12)
    throw Failure{
        fmt::format("--month: \"{}\" is not a month from 1970-01 to 9999-12; write it like 2027-03",
                    printable(text))};
  return std::chrono::year{static_cast<int>(year)} / static_cast<int>(month);
}

void print_json(Output& output, year_month month, const MonthLoad& load) {
  for (std::size_t index = 0; index < load.days.size(); ++index) {
    const std::string date = fmt::format("{}-{:02}-{:02}", static_cast<int>(month.year()),
                                         static_cast<unsigned>(month.month()), index + 1);
    output.line(
        json_object({{"date", date},
                     {"runs", load.days[index].runs},
                     {"clock_change", std::int64_t{load.days[index].clock_change.count()}}}));
  }
}

void print_heading(Output& output, const Input& input, year_month month, const Zone& zone) {
  output.line(output.style().paint(Tone::bold, month_title(month)) + ", " + printable(zone.name()));
  const std::size_t jobs = input.jobs().size();
  output.line(wrapped(jobs == 1 ? explain(input.jobs()[0].schedule)
                                : fmt::format("{} jobs in {}", jobs, printable(input.name()))));
  output.line();
}

std::optional<std::chrono::sys_seconds> first_run(std::span<const Schedule> schedules,
                                                  std::chrono::sys_seconds from, const Zone& zone) {
  Agenda agenda{from - std::chrono::seconds{1}, Agenda::Order::next};
  for (const Schedule& schedule : schedules) agenda.add(schedule, zone);
  const auto first = agenda.take();
  return first ? std::optional{first->time} : std::nullopt;
}

int run_calendar(const Arguments& arguments) {
  const Input input = read_input(find_source(arguments), arguments);
  const Zone zone = input.shown_zone();
  const year_month month = chosen_month(arguments, zone);
  std::vector<Schedule> schedules;
  schedules.reserve(input.jobs().size());
  for (const Job& job : input.jobs()) schedules.push_back(job.schedule.in_zone(input.zone_of(job)));
  const MonthLoad load = month_load(schedules, month, zone);
  const bool is_empty = load.total() == 0;
  const auto later =
      is_empty ? first_run(schedules, zone.to_instant(std::chrono::local_days{month / 1}), zone)
               : std::nullopt;

  Output output{arguments};
  if (arguments.has(json_option)) {
    print_json(output, month, load);
  } else {
    print_heading(output, input, month, zone);
    draw_month(output, month, load);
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
