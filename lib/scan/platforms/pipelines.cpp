// GitHub Actions, Dependabot, CircleCI and Azure Pipelines.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <ranges>

#include <cronx/spelling.hpp>

#include "core/search/field_values.hpp"
#include "core/text/words.hpp"
#include "scan/platforms/finders.hpp"

namespace cronx::scan {
namespace {

std::optional<Objection> dependabot_limit(std::string_view /*expression*/,
                                          const Schedule& schedule) {
  const Fields& fields = schedule.fields();
  if (schedule.kind() != Schedule::Kind::fields || fields.minutes.size() * fields.hours.size() == 1)
    return std::nullopt;
  return Objection{Severity::warning, "too-frequent",
                   "dependabot wants its runs at least 24 hours apart"};
}

/// It takes no step, and no range within a list.
std::optional<Objection> circleci_limit(std::string_view expression, const Schedule& schedule) {
  std::optional<Objection> objection;
  std::string fix{expression};
  for (const auto& [field, span] :
       written_fields(expression, schedule.dialect()) | std::views::reverse) {
    const std::string_view text = span.in(expression);
    if (!text.contains('/') && !(text.contains(',') && text.contains('-'))) continue;
    std::vector<int> values;
    for (const int value : values_of(schedule.fields(), field)) values.push_back(value);
    fix.replace(span.offset, span.length, fmt::format("{}", fmt::join(values, ",")));
    objection =
        Objection{.message = "circleci has no steps, and no ranges within a list", .span = span};
  }
  if (objection) objection->fix = fix;
  return objection;
}

std::optional<Objection> azure_pipelines_limit(std::string_view expression,
                                               const Schedule& schedule) {
  const std::vector<WrittenField> fields = written_fields(expression, schedule.dialect());
  if (fields.empty() || fields.front().field != Field::second) return std::nullopt;
  return Objection{.message = "azure-pipelines has five fields, with no seconds",
                   .span = fields.front().span,
                   .fix = std::string{trim(expression.substr(fields.front().span.end()))}};
}

constexpr Platform github_platform{.name = "github", .dialect = Dialect::github};
constexpr Platform dependabot_platform{
    .name = "dependabot", .is_lenient = true, .object_to = dependabot_limit};
constexpr Platform circleci_platform{
    .name = "circleci", .dialect = Dialect::vixie, .object_to = circleci_limit};
constexpr Platform azure_pipelines_platform{.name = "azure-pipelines",
                                            .dialect = Dialect::azure,
                                            .is_lenient = true,
                                            .object_to = azure_pipelines_limit};

bool is_in_folder(const SourceFile& file, std::string_view folder) {
  return file.path().substr(0, file.path().size() - file.name().size()).ends_with(folder);
}

}  // namespace

void find_github(SourceFile& file) {
  if (!is_in_folder(file, "/.github/workflows/") || !file.has("cron")) return;
  for (const Cursor& root : file.documents()) {
    for (const Cursor& entry : root.select({"on", "schedule", "*"})) {
      file.add(entry["cron"].value(),
               {&github_platform, {}, std::string{root["name"].text()}, entry["timezone"].value()});
    }
  }
}

void find_dependabot(SourceFile& file) {
  if (!file.name().starts_with("dependabot.") || !file.has("cronjob")) return;
  std::vector<Cursor> owners = file.select({"updates", "*"});
  owners.append_range(file.select({"multi-ecosystem-groups", "*"}));
  for (const Cursor& owner : owners) {
    const Cursor schedule = owner["schedule"];
    Mention details{
        &dependabot_platform,
        {},
        std::string{owner.key().empty() ? owner["package-ecosystem"].text() : owner.key()},
        schedule["timezone"].value(),
        schedule["interval"].text() != "cron"};
    const std::string_view text = schedule["cronjob"].text();
    if (lowered(text.substr(0, 6)) == "every ")
      details.untimed = fmt::format("Dependabot reads the words: {}", text);
    file.add(schedule["cronjob"].value(), std::move(details));
  }
}

void find_circleci(SourceFile& file) {
  if (!file.path().contains("/.circleci/") || !file.has("cron")) return;
  for (const Cursor& workflow : file.select({"workflows", "*"})) {
    for (const Cursor& cron : workflow.select({"triggers", "*", "schedule", "cron"}))
      file.add(cron.value(), {&circleci_platform, {}, std::string{workflow.key()}});
  }
}

void find_azure_pipelines(SourceFile& file) {
  const bool has_key =
      file.text().starts_with("schedules:") || file.has("\nschedules:") || file.has("\rschedules:");
  if (!has_key || !file.has("cron:") || file.name().starts_with("values")) return;
  for (const Cursor& root : file.documents()) {
    // Other tools have such a list too.
    const auto has_key_of_pipeline = [&](const char* key) { return static_cast<bool>(root[key]); };
    const bool is_pipeline = std::ranges::any_of(
        std::array{"trigger", "pr", "pool", "stages", "steps", "extends"}, has_key_of_pipeline);
    for (const Cursor& entry : root.select({"schedules", "*"})) {
      if (is_pipeline || entry["branches"] || entry["displayName"])
        file.add(entry["cron"].value(),
                 {&azure_pipelines_platform, {}, std::string{entry["displayName"].text()}});
    }
  }
}

}  // namespace cronx::scan
