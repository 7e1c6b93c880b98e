#include "render/annotations.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/text/ascii.hpp"
#include "core/text/text.hpp"
#include "core/text/words.hpp"

namespace cronx {
namespace {

std::string percent_escaped(std::string_view text, const auto& needs_escape) {
  std::string escaped;
  for (const char c : text)
    escaped +=
        needs_escape(c) ? fmt::format("%{:02X}", static_cast<unsigned char>(c)) : std::string(1, c);
  return escaped;
}

std::string message_with_fix(const Finding& finding) {
  const std::string message = printable(finding.message);
  return finding.fix.empty() ? message
                             : fmt::format("{}\nfix: {}", message, printable(trim(finding.fix)));
}

std::size_t end_column(const Finding& finding) {
  return finding.column() + character_count(finding.span.in(finding.text));
}

nlohmann::ordered_json sarif_result(const FileFinding& found) {
  const Finding& finding = found.finding;
  const std::string uri =
      (found.file.starts_with('/') ? "file://" : "") + percent_escaped(found.file, [](char c) {
        return !is_letter(c) && !is_digit(c) && !std::string_view{"/-._~"}.contains(c);
      });
  nlohmann::ordered_json place{{"artifactLocation", {{"uri", uri}}},
                               {"region",
                                {{"startLine", finding.line},
                                 {"startColumn", finding.column()},
                                 {"endColumn", end_column(finding)}}}};
  return {{"ruleId", finding.code},
          {"level", name_of(finding.severity)},
          {"message", {{"text", message_with_fix(finding)}}},
          {"locations", nlohmann::ordered_json::array({{{"physicalLocation", std::move(place)}}})}};
}

}  // namespace

std::string github_annotation(const FileFinding& found) {
  const Finding& finding = found.finding;
  const auto ends_message = [](char c) { return c == '%' || c == '\r' || c == '\n'; };
  const auto ends_property = [&](char c) { return ends_message(c) || c == ':' || c == ','; };
  return fmt::format("::{} file={},line={},col={},endColumn={},title=cronx {}::{}",
                     finding.severity == Severity::note ? "notice" : name_of(finding.severity),
                     percent_escaped(printable(found.file), ends_property), finding.line,
                     finding.column(), end_column(finding), finding.code,
                     percent_escaped(message_with_fix(finding), ends_message));
}

std::string sarif_log(std::span<const FileFinding> findings, std::string_view version) {
  auto results = nlohmann::ordered_json::array();
  auto rules = nlohmann::ordered_json::array();
  std::set<std::string_view> codes;
  for (const FileFinding& found : findings) {
    results.push_back(sarif_result(found));
    if (codes.insert(found.finding.code).second) rules.push_back({{"id", found.finding.code}});
  }
  nlohmann::ordered_json run{
      {"tool",
       {{"driver", {{"name", "cronx"}, {"version", version}, {"rules", std::move(rules)}}}}},
      {"columnKind", "unicodeCodePoints"},
      {"results", std::move(results)}};
  const nlohmann::ordered_json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                                   {"version", "2.1.0"},
                                   {"runs", nlohmann::ordered_json::array({std::move(run)})}};
  return log.dump();
}

}  // namespace cronx
