// next and prev.

#include <fmt/format.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <cronx/agenda.hpp>
#include <cronx/english.hpp>
#include <cronx/time.hpp>

#include "commands/commands.hpp"
#include "core/text/name_list.hpp"
#include "core/text/text.hpp"
#include "input.hpp"
#include "options.hpp"
#include "output/output.hpp"
#include "render/human_time.hpp"
#include "render/json.hpp"

namespace cronx::cli {
namespace {

enum class TimeFormat : std::uint8_t { iso, unix_time, human, pattern, json };

constexpr auto time_format_names = name_table<TimeFormat>(
    {{TimeFormat::iso, "iso"}, {TimeFormat::unix_time, "unix"}, {TimeFormat::human, "human"}});

constexpr Option count_option{.name = "count",
                              .value_name = "N",
                              .help = "How many times (default: 5, or all up to --until)",
                              .letter = 'n',
                              .kind = ValueKind::count};
constexpr Option from_option{"from", "TIME", "Start here, leaving this instant out (default: now)"};
constexpr Option until_option{"until", "TIME", "Stop here, taking this instant in"};
constexpr Option format_option{.name = "format",
                               .value_name = "FORMAT",
                               .help = "iso, unix, human or a strftime pattern",
                               .words = names_in<time_format_names>,
                               .excludes = &json_option};

TimeFormat time_format(const Arguments& arguments, bool terminal) {
  if (arguments.has(json_option)) return TimeFormat::json;
  const auto text = arguments.value(format_option);
  if (!text) return terminal ? TimeFormat::human : TimeFormat::iso;
  if (const auto named = time_format_names.value_of(*text)) return *named;
  if (text->contains('%')) return TimeFormat::pattern;
  throw Failure{
      fmt::format("--format takes iso, unix, human or a pattern such as \"%F %T\", not \"{}\"",
                  printable(*text))};
}

/// Which times to list.
struct Window {
  Agenda::Order order;
  std::chrono::sys_seconds from;
  std::optional<std::chrono::sys_seconds> until;
  std::int64_t count;

  [[nodiscard]] bool ends_before(std::chrono::sys_seconds time) const {
    if (!until) return false;
    return order == Agenda::Order::next ? time > *until : time < *until;
  }
};

Window window_of(const Arguments& arguments, const Input& input, Agenda::Order order) {
  constexpr std::int64_t default_count = 5;
  const bool forward = order == Agenda::Order::next;
  // The present second has begun, so looking back it is already past.
  const std::chrono::sys_seconds now = current_time() + std::chrono::seconds{forward ? 0 : 1};
  const Fraction fraction = forward ? Fraction::round_down : Fraction::round_up;
  Window window{order, now, std::nullopt, default_count};
  if (const auto from = arguments.value(from_option))
    window.from = parse_time(*from, input.shown_zone(), now, BareDate::start_of_day, fraction);
  if (const auto until = arguments.value(until_option)) {
    window.until = parse_time(*until, input.shown_zone(), now,
                              forward ? BareDate::end_of_day : BareDate::start_of_day, fraction);
    window.count = std::numeric_limits<std::int64_t>::max();
  }
  window.count = arguments.count(count_option).value_or(window.count);
  return window;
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
  TimePrinter(const Input& input, TimeFormat format, std::string_view pattern, Output& output)
      : input_(input),
        output_(output),
        format_(format),
        pattern_(pattern),
        columns_(input.jobs().size()) {}

  void print(const Agenda::Entry& entry) {
    const Job& job = input_.jobs()[entry.index];
    std::optional<JobColumns>& cached = columns_[entry.index];
    if (!cached) cached = columns_for(job);
    const JobColumns& columns = *cached;

    std::string& out = output_.pending();
    switch (format_) {
      case TimeFormat::iso: append_time(out, entry.time, columns.shown_zone); break;
      case TimeFormat::unix_time: append_unix(out, entry.time); break;
      case TimeFormat::pattern: pattern_.append(out, entry.time, columns.shown_zone); break;
      case TimeFormat::json: append_json(out, entry.time, columns); break;
      case TimeFormat::human: append_human(out, entry.time, job, columns); break;
    }
    if (is_tab_separated_) {
      out += '\t';
      out += columns.label;
    }
    output_.end_line();
  }

private:
  /// What every line of one job shares.
  struct JobColumns {
    Zone zone;
    Zone shown_zone;
    /// Input::label_of(). Empty unless the input is a crontab.
    std::string label{};
    /// Its line and command, in the JSON of a crontab.
    EncodedJsonMembers json{};
  };

  [[nodiscard]] JobColumns columns_for(const Job& job) const {
    JobColumns columns{input_.zone_of(job), input_.shown_zone(job)};
    if (!input_.is_crontab()) return columns;
    const std::string label = input_.label_of(job);
    const bool for_people = format_ == TimeFormat::human || output_.is_terminal();
    // A file's name can hold a newline, as a command cannot.
    columns.label = for_people || input_.origin_of(job) != nullptr ? printable(label) : label;
    if (format_ == TimeFormat::json) columns.json = EncodedJsonMembers{members_for(job)};
    return columns;
  }

  [[nodiscard]] std::vector<JsonMember> members_for(const Job& job) const {
    const JsonMember line{"line", static_cast<std::int64_t>(job.line)};
    const Input::Origin* const origin = input_.origin_of(job);
    if (origin == nullptr) return {line, {"command", job.command}};
    return {{"file", origin->file},
            line,
            {"platform", std::string{origin->platform}},
            {"name", text_or_null(origin->name)},
            {"command", text_or_null(job.command)}};
  }

  static void append_unix(std::string& out, std::chrono::sys_seconds time) {
    const fmt::format_int digits{time.time_since_epoch().count()};
    out.append(digits.data(), digits.size());
  }

  void append_json(std::string& out, std::chrono::sys_seconds time, const JobColumns& columns) {
    timestamp_.clear();
    append_time(timestamp_, time, columns.shown_zone);
    JsonObjectWriter object{out};
    object.add("time", timestamp_);
    object.add("unix", time.time_since_epoch().count());
    object.add(columns.json);
    object.close();
  }

  void append_human(std::string& out, std::chrono::sys_seconds time, const Job& job,
                    const JobColumns& columns) const {
    const Style& style = output_.style();
    const std::string relative = relative_time(time, now_);
    out += human_time(time, columns.shown_zone);
    out += "  ";
    out +=
        style.paint(Tone::dim, columns.label.empty() ? relative : fmt::format("{:24}", relative));
    out += columns.label;
    const std::string_view remark = remark_on(dst_effect(job.schedule, time, columns.zone));
    if (!remark.empty()) out += "  " + style.paint(Tone::yellow, fmt::format("({})", remark));
  }

  const Input& input_;
  Output& output_;
  TimeFormat format_;
  bool is_tab_separated_ =
      input_.is_crontab() && format_ != TimeFormat::json && format_ != TimeFormat::human;
  TimePattern pattern_;
  std::chrono::sys_seconds now_ = current_time();
  /// Filled in at a job's first time, because most jobs of a long crontab may have none.
  std::vector<std::optional<JobColumns>> columns_;
  /// Kept between lines, to save an allocation for each.
  std::string timestamp_;
};

std::string why_no_times(const Input& input, const Window& window) {
  if (input.jobs().empty()) return fmt::format("{} has no jobs", printable(input.name()));
  const Schedule& schedule = input.jobs().front().schedule;
  if (!input.is_crontab() && schedule.kind() == Schedule::Kind::reboot)
    return "@reboot has no times; it fires once, when cronx run starts";
  if (!input.is_crontab() && !schedule.fields().can_fire()) return explain(schedule);
  return fmt::format(
      "there are no times {} {}{}", window.order == Agenda::Order::next ? "after" : "before",
      format_time(window.from, input.shown_zone()), window.until ? " within --until" : "");
}

int list_times(const Arguments& arguments, Agenda::Order order) {
  Output output{arguments};
  const TimeFormat format = time_format(arguments, output.is_terminal());
  const Schedules schedules = find_schedules(arguments);
  const Input input = read_input(schedules, arguments);
  const Window window = window_of(arguments, input, order);

  Agenda agenda = input.agenda(window.from, order);
  TimePrinter printer{input, format, arguments.value(format_option).value_or(""), output};
  std::int64_t printed = 0;
  for (; printed < window.count; ++printed) {
    const auto entry = agenda.take();
    if (!entry || window.ends_before(entry->time)) break;
    printer.print(*entry);
  }
  output.flush();
  const int status = exit_status_for(schedules);
  if (printed == 0 && window.count > 0)
    throw Failure{why_no_times(input, window), std::max(status, exit_answer_is_no)};
  return status;
}

std::vector<OptionGroup> listing_options() {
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
      .usages = {"[EXPR | -f PATH... | --machine] [options]"},
      .groups = listing_options(),
      .examples = {R"(cronx next "0 6 * * *" -n 5 --tz Asia/Kolkata)",
                   R"(cronx next "30 2 * * *" --from 2027-03-13 --tz America/New_York)",
                   "cronx next -f /etc/crontab --until 2027-06-30 --json", "cronx next -f . -n 20"},
      .run = [](const Arguments& arguments) { return list_times(arguments, Agenda::Order::next); }};
}

Command prev_command() {
  return {
      .name = "prev",
      .summary = "List the past times, latest first",
      .usages = {"[EXPR | -f PATH... | --machine] [options]"},
      .groups = listing_options(),
      .examples = {R"(cronx prev "0 18 LW * *" -n 3)",
                   R"(cronx prev "@hourly" -n 1 --format unix)"},
      .run = [](const Arguments& arguments) { return list_times(arguments, Agenda::Order::prev); }};
}

}  // namespace cronx::cli
