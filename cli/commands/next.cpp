// next and prev.

#include <fmt/format.h>

#include <limits>

#include <cronx/agenda.hpp>
#include <cronx/english.hpp>
#include <cronx/time.hpp>

#include "commands/commands.hpp"
#include "core/text/text.hpp"
#include "input.hpp"
#include "options.hpp"
#include "output/output.hpp"
#include "render/human_time.hpp"
#include "render/json.hpp"

namespace cronx::cli {
namespace {

using std::chrono::sys_seconds;

constexpr Option count_option{"count", "N", "How many times (default: 5, or all up to --until)",
                              'n'};
constexpr Option from_option{"from", "TIME", "Start here, leaving this instant out (default: now)"};
constexpr Option until_option{"until", "TIME", "Stop here, taking this instant in"};
constexpr Option format_option{"format", "FORMAT", "iso, unix, human or a strftime pattern"};

enum class Format { iso, unix_time, human, pattern, json };

Format format_of(const Arguments& arguments, bool terminal) {
  const auto name = arguments.value(format_option);
  if (name && arguments.has(json_option)) throw Failure{"give --format or --json, not both"};
  if (arguments.has(json_option)) return Format::json;
  if (!name) return terminal ? Format::human : Format::iso;
  if (name == "iso") return Format::iso;
  if (name == "unix") return Format::unix_time;
  if (name == "human") return Format::human;
  if (name->find('%') != std::string::npos) return Format::pattern;
  throw Failure{
      fmt::format("--format takes iso, unix, human or a pattern such as \"%F %T\", not \"{}\"",
                  printable(*name))};
}

std::string_view remark_on(DstEffect effect) {
  switch (effect) {
    case DstEffect::moved: return "moved: the clock jumps over its time";
    case DstEffect::first_pass: return "repeated time: first pass";
    case DstEffect::second_pass: return "repeated time: second pass";
    case DstEffect::none: break;
  }
  return {};
}

class TimePrinter {
public:
  TimePrinter(const Input& input, const Arguments& arguments, Output& output)
      : input_(input),
        output_(output),
        format_(format_of(arguments, output.is_terminal())),
        pattern_(arguments.value(format_option).value_or("")),
        rows_(input.jobs().size()) {}

  void print(const Agenda::Entry& entry) {
    const Job& job = input_.jobs()[entry.index];
    std::optional<Row>& row = rows_[entry.index];
    if (!row) row = Row{input_.zone_of(job), input_.shown_zone(job), tail_of(job)};
    std::string& out = output_.pending();
    switch (format_) {
      case Format::iso: append_time(out, entry.time, row->shown_zone); break;
      case Format::unix_time: append_unix(out, entry.time); break;
      case Format::pattern: pattern_.append(out, entry.time, row->shown_zone); break;
      case Format::json:
        append_time(out += R"({"time":")", entry.time, row->shown_zone);
        append_unix(out += R"(","unix":)", entry.time);
        break;
      case Format::human: return print_human(entry.time, job, *row);
    }
    output_.line(row->tail);
  }

private:
  /// What every line of one job shares.
  struct Row {
    Zone zone;
    Zone shown_zone;
    std::string tail;
  };

  static void append_unix(std::string& out, sys_seconds time) {
    const fmt::format_int digits{time.time_since_epoch().count()};
    out.append(digits.data(), digits.size());
  }

  std::string tail_of(const Job& job) const {
    if (!input_.is_crontab()) return format_ == Format::json ? "}" : "";
    const std::string& label = job.command.empty() ? job.expression : job.command;
    if (format_ == Format::human) return printable(label);
    if (format_ != Format::json) return '\t' + (output_.is_terminal() ? printable(label) : label);
    // The job's members, encoded once, continue the object that the time opens.
    std::string members =
        json_object({{"line", static_cast<std::int64_t>(job.line)}, {"command", job.command}});
    members.front() = ',';
    return members;
  }

  void print_human(sys_seconds time, const Job& job, const Row& row) {
    const Style& style = output_.style();
    const std::string_view remark = remark_on(dst_effect(job.schedule, time, row.zone));
    const std::string relative = relative_time(time, now_);
    std::string& out = output_.pending();
    out.append(human_time(time, row.shown_zone)).append("  ");
    out += style.paint(Tone::dim, row.tail.empty() ? relative : fmt::format("{:24}", relative));
    out += row.tail;
    if (!remark.empty())
      out.append("  ").append(style.paint(Tone::yellow, fmt::format("({})", remark)));
    output_.end_line();
  }

  const Input& input_;
  Output& output_;
  Format format_;
  TimePattern pattern_;
  sys_seconds now_ = current_time();
  std::vector<std::optional<Row>> rows_;
};

std::string why_no_times(const Input& input, Agenda::Order order, sys_seconds from, bool bounded) {
  if (input.jobs().empty()) return fmt::format("{} has no jobs", printable(input.name()));
  const Schedule& schedule = input.jobs().front().schedule;
  if (!input.is_crontab() && schedule.kind() == Schedule::Kind::reboot)
    return "@reboot has no times; it fires once, when cronx run starts";
  if (!input.is_crontab() && !schedule.fields().can_fire()) return explain(schedule);
  return fmt::format("there are no times {} {}{}",
                     order == Agenda::Order::next ? "after" : "before",
                     format_time(from, input.shown_zone()), bounded ? " within --until" : "");
}

int list_times(const Arguments& arguments, Agenda::Order order) {
  const auto count =
      arguments.count(count_option)
          .value_or(arguments.has(until_option) ? std::numeric_limits<std::int64_t>::max() : 5);
  const Input input = read_input(find_source(arguments), arguments);
  const bool forward = order == Agenda::Order::next;
  const sys_seconds now = current_time();
  const auto time_in = [&](const Option& option, BareDate bare_date, sys_seconds otherwise) {
    const auto text = arguments.value(option);
    return text ? parse_time(*text, input.shown_zone(), now, bare_date) : otherwise;
  };
  // The present second has begun, so looking back it is already past.
  const sys_seconds from =
      time_in(from_option, BareDate::start_of_day, forward ? now : now + std::chrono::seconds{1});
  const sys_seconds until = forward ? time_in(until_option, BareDate::end_of_day, latest_time)
                                    : time_in(until_option, BareDate::start_of_day, earliest_time);

  Agenda agenda{from, order};
  for (const Job& job : input.jobs()) agenda.add(job.schedule, input.zone_of(job));

  Output output{arguments};
  TimePrinter printer{input, arguments, output};
  std::int64_t printed = 0;
  for (; printed < count; ++printed) {
    const auto entry = agenda.take();
    if (!entry || (forward ? entry->time > until : entry->time < until)) break;
    printer.print(*entry);
  }
  output.flush();
  if (printed == 0 && count > 0)
    throw Failure{why_no_times(input, order, from, arguments.has(until_option)), exit_answer_is_no};
  return exit_done;
}

std::vector<OptionGroup> option_groups() {
  return {{"Times", {count_option, from_option, until_option}},
          input_options(),
          zone_options(),
          {"Output", {format_option, json_option}}};
}

}  // namespace

Command next_command() {
  return {
      .name = "next",
      .summary = "List the coming times",
      .usages = {"[EXPR | -f FILE] [options]"},
      .groups = option_groups(),
      .examples = {R"(cronx next "0 6 * * *" -n 5 --tz Asia/Kolkata)",
                   R"(cronx next "30 2 * * *" --from 2027-03-13 --tz America/New_York)",
                   "cronx next -f /etc/crontab --until 2027-06-30 --json"},
      .run = [](const Arguments& arguments) { return list_times(arguments, Agenda::Order::next); }};
}

Command prev_command() {
  return {
      .name = "prev",
      .summary = "List the past times, latest first",
      .usages = {"[EXPR | -f FILE] [options]"},
      .groups = option_groups(),
      .examples = {R"(cronx prev "0 18 LW * *" -n 3)",
                   R"(cronx prev "@hourly" -n 1 --format unix)"},
      .run = [](const Arguments& arguments) { return list_times(arguments, Agenda::Order::prev); }};
}

}  // namespace cronx::cli
