#include <fmt/format.h>

#include <cronx/agenda.hpp>
#include <cronx/difference.hpp>
#include <cronx/english.hpp>
#include <cronx/time.hpp>

#include "commands/commands.hpp"
#include "core/text/text.hpp"
#include "options.hpp"
#include "output/output.hpp"
#include "render/human_time.hpp"
#include "render/json.hpp"

namespace cronx::cli {
namespace {

constexpr Option dialect_a_option{"dialect-a", "DIALECT", "Read A alone as one of"};
constexpr Option dialect_b_option{"dialect-b", "DIALECT", "Read B alone as one of"};
constexpr Option from_option{"from", "TIME", "Compare the times after this (default: now)"};

struct Side {
  std::string expression;
  /// In the zone that it runs in.
  Schedule schedule;
  std::string sentence;
};

Side side_of(const std::string& expression, const Option& own_dialect, const Arguments& arguments) {
  const ReadSettings settings = read_settings(arguments);
  ParseOptions options = settings.parse_options();
  options.dialect = arguments.choice<Dialect>(own_dialect).value_or(options.dialect);
  const Schedule schedule = Schedule::parse(expression, options);
  return {expression, schedule.in_zone(schedule.zone_or(given_zone(arguments))), explain(schedule)};
}

std::string as_json(const Side& a, const Side& b, bool same,
                    const std::optional<Difference>& difference, const Zone& zone) {
  std::vector<JsonMember> members{{"same", same}, {"a", a.sentence}, {"b", b.sentence}};
  if (difference) {
    members.insert(members.end(), {{"time", format_time(difference->time, zone)},
                                   {"unix", difference->time.time_since_epoch().count()},
                                   {"fires", std::string{difference->first_fires ? "a" : "b"}}});
  }
  return json_object(members);
}

void print_side(std::string_view label, const Side& side, Output& output) {
  const Dialect dialect = side.schedule.dialect();
  output.line(fmt::format("{} {}{}", output.style().paint(Tone::bold, label),
                          printable(side.expression),
                          dialect == Dialect::cron ? "" : fmt::format("  ({})", name_of(dialect))));
  output.line("   " + side.sentence);
}

int run_diff(const Arguments& arguments) {
  const auto& operands = arguments.operands();
  const bool one_text =
      operands.size() == 1 && (arguments.has(dialect_a_option) || arguments.has(dialect_b_option));
  if (operands.size() != 2 && !one_text) {
    throw Failure{
        "diff takes two expressions, each in quotes, or one with --dialect-a or --dialect-b"};
  }
  const Side a = side_of(operands.front(), dialect_a_option, arguments);
  const Side b = side_of(operands.back(), dialect_b_option, arguments);
  const Zone zone = given_zone(arguments).value_or(*a.schedule.own_zone());
  const auto from = parse_time(arguments.value(from_option).value_or("now"), zone, current_time());

  const auto difference = first_difference(a.schedule, b.schedule, from, zone);
  const bool a_at_start = a.schedule.kind() == Schedule::Kind::reboot;
  const bool same = !difference && a_at_start == (b.schedule.kind() == Schedule::Kind::reboot);

  Output output{arguments};
  if (arguments.has(json_option)) {
    output.line(as_json(a, b, same, difference, zone));
  } else {
    print_side("A:", a, output);
    print_side("B:", b, output);
    std::string verdict =
        same ? fmt::format("The same times in {}", printable(zone.name()))
             : fmt::format("They part at the start, when only {} fires", a_at_start ? "A" : "B");
    if (difference) {
      verdict = fmt::format("They part at {}, when only {} fires",
                            output.is_terminal() ? human_time(difference->time, zone)
                                                 : format_time(difference->time, zone),
                            difference->first_fires ? "A" : "B");
      const Schedule& firing = (difference->first_fires ? a : b).schedule;
      if (dst_effect(firing, difference->time, zone) != DstEffect::none)
        verdict += ", at a change of the clock";
    }
    output.line(output.style().paint(same ? Tone::green : Tone::yellow, verdict));
  }
  output.flush();
  return same ? exit_done : exit_answer_is_no;
}

}  // namespace

Command diff_command() {
  return {.name = "diff",
          .summary = "Say whether two schedules have the same times, and where they part",
          .usages = {"A B [options]", "EXPR --dialect-b DIALECT [options]"},
          .groups = {{"Times", {from_option}},
                     {"Input", {dialect_option, dialect_a_option, dialect_b_option, name_option}},
                     zone_options(),
                     {"Output", {json_option}}},
          .examples = {R"(cronx diff "*/15 * * * *" "0,15,30,45 * * * *")",
                       R"(cronx diff "0 0 13 * 5" --dialect-b node-cron)"},
          .run = run_diff};
}

}  // namespace cronx::cli
