#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include <cronx/english.hpp>
#include <cronx/spelling.hpp>

#include "commands/commands.hpp"
#include "core/text/text.hpp"
#include "input.hpp"
#include "options.hpp"
#include "output/inventory.hpp"
#include "output/output.hpp"
#include "render/findings.hpp"
#include "render/human_time.hpp"
#include "render/json.hpp"

namespace cronx::cli {
namespace {

constexpr Option twelve_hour_option{"12h", "", "Write 6:00 AM for 06:00"};
constexpr Option verbose_option{"verbose", "",
                                "Add each field's meaning, the next time and any warnings", 'v'};

/// One long field or sentence must not push the others off the screen.
constexpr std::size_t widest_field = 24;
constexpr std::size_t widest_sentence = 60;

struct ExplainSettings {
  ReadSettings reading;
  ExplainOptions wording;
  bool verbose;
  bool json;
};

class Explainer {
public:
  Explainer(const Source& source, const Input& input, const ExplainSettings& settings,
            Output& output)
      : source_(source), input_(input), settings_(settings), output_(output) {}

  void print() {
    if (settings_.json) {
      for (const Job& job : input_.jobs()) print_json(job);
    } else if (!output_.is_terminal() && !settings_.verbose) {
      for (const Job& job : input_.jobs()) print_plain(job);
    } else if (input_.is_crontab()) {
      print_crontab();
    } else {
      print_expression(input_.jobs().front());
    }
  }

private:
  std::string sentence(const Job& job) const { return explain(job.schedule, settings_.wording); }

  void print_json(const Job& job) {
    std::vector<JsonMember> members{{"expression", job.expression}, {"description", sentence(job)}};
    if (input_.is_crontab()) {
      members.push_back({"line", static_cast<std::int64_t>(job.line)});
      members.push_back({"command", job.command});
    }
    output_.line(json_object(members));
  }

  void print_plain(const Job& job) {
    output_.line(job.command.empty()
                     ? sentence(job)
                     : fmt::format("{}\t{}\t{}", job.line, sentence(job), job.command));
  }

  /// Warnings, and the errors of schedules that can be read but never fire. The input's notices
  /// have been printed already.
  std::vector<Finding> findings() const {
    ReadSettings reading = settings_.reading;
    reading.zone = input_.default_zone();
    std::set<std::pair<std::size_t, std::string_view>> printed;
    for (const Finding& notice : input_.notices()) printed.emplace(notice.line, notice.code);
    std::vector<Finding> found = check_source(source_, reading, now_).findings;
    std::erase_if(found, [&](const Finding& finding) {
      return finding.severity == Severity::note || printed.contains({finding.line, finding.code});
    });
    return found;
  }

  void print_expression(const Job& job) {
    const std::vector<Finding> found = findings();
    output_.line(output_.style().paint(Tone::bold, sentence(job)));
    print_fields(job, "\n");
    if (job.schedule.kind() != Schedule::Kind::reboot) output_.line();
    print_next(job);
    for (const Finding& finding : found) output_.line('\n' + in_full(finding, "", output_.style()));
  }

  std::size_t sentence_width() const {
    std::size_t width = 1;
    for (const Job& job : input_.jobs()) {
      const std::size_t length = sentence(job).size();
      if (length <= widest_sentence) width = std::max(width, length);
    }
    return width;
  }

  void print_crontab() {
    const std::vector<Finding> found = findings();
    const Style& style = output_.style();
    const bool verbose = settings_.verbose;
    const std::size_t width = verbose ? 1 : sentence_width();
    for (const Job& job : input_.jobs()) {
      if (verbose && &job != &input_.jobs().front()) output_.line();
      const std::size_t digits = std::to_string(input_.jobs().back().line).size();
      output_.line(fmt::format("{}  {}  {}",
                               style.paint(Tone::dim, fmt::format("{:{}}", job.line, digits)),
                               style.paint(Tone::bold, fmt::format("{:{}}", sentence(job), width)),
                               printable(job.command.empty() ? job.expression : job.command)));
      if (verbose) print_fields(job, "");
      print_next(job, digits + 2);
    }
    for (const Finding& finding : found)
      output_.line('\n' + in_full(finding, input_.name(), style));
  }

  /// `lead` goes before the first field, if the expression has any.
  void print_fields(const Job& job, std::string_view lead) {
    const std::vector<WrittenField> fields = written_fields(job.expression, job.schedule.dialect());
    std::size_t width = 1;
    for (const WrittenField& field : fields)
      width = std::max(width, std::min(field.span.length, widest_field));
    for (const WrittenField& field : fields) {
      const std::string written =
          fmt::format("{:{}}", printable(field.span.in(job.expression)), width);
      output_.line(
          fmt::format("{}  {}  {}  {}", std::exchange(lead, {}),
                      output_.style().paint(Tone::dim, fmt::format("{:12}", name_of(field.field))),
                      output_.style().paint(Tone::cyan, written),
                      explain_field(job.schedule.fields(), field.field, settings_.wording)));
    }
  }

  void print_next(const Job& job, std::size_t indent = 2) {
    if (job.schedule.kind() == Schedule::Kind::reboot) return;
    const auto time = job.schedule.next(now_, input_.zone_of(job));
    const std::string when = time ? fmt::format("{}, {}", human_time(*time, input_.shown_zone(job)),
                                                relative_time(*time, now_))
                                  : "never";
    output_.line(std::string(indent, ' ') + output_.style().paint(Tone::dim, "next: " + when));
  }

  const Source& source_;
  const Input& input_;
  const ExplainSettings& settings_;
  Output& output_;
  std::chrono::sys_seconds now_ = current_time();
};

int run_explain(const Arguments& arguments) {
  const ExplainSettings settings{.reading = read_settings(arguments),
                                 .wording = {arguments.has(twelve_hour_option)},
                                 .verbose = arguments.has(verbose_option),
                                 .json = arguments.has(json_option)};
  const Schedules schedules = find_schedules(arguments);
  if (const auto* const inventory = std::get_if<scan::Inventory>(&schedules))
    return print_inventory(*inventory, given_paths(arguments), current_time(), arguments,
                           settings.wording);
  const auto& source = std::get<Source>(schedules);
  const Input input = read_input(source, arguments);
  Output output{arguments};
  Explainer{source, input, settings, output}.print();
  output.flush();
  if (input.jobs().empty()) print_diagnostic(printable(input.name()) + " has no jobs");
  return exit_done;
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .summary = "Say a schedule in English",
          .usages = {"[EXPR | -f PATH... | --machine] [options]"},
          .groups = {input_options(),
                     zone_options(),
                     {"Output", {twelve_hour_option, verbose_option, json_option}}},
          .examples = {R"(cronx explain "*/15 9-17 * * 1-5")",
                       R"(cronx explain "0 18 LW * *" --12h --verbose)",
                       "cronx explain -f /etc/crontab"},
          .run = run_explain};
}

}  // namespace cronx::cli
