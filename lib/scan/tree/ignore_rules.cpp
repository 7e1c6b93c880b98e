#include "scan/tree/ignore_rules.hpp"

#include <fnmatch.h>

#include <optional>
#include <ranges>
#include <utility>

#include "core/crontab/lines.hpp"
#include "core/text/text.hpp"

namespace cronx::scan {
namespace {

bool name_matches(const std::string& pattern, const std::string& name) {
  // Most patterns differ from a name in its first or its last character, which is quick to see.
  const auto differs = [](char wanted, char found) {
    return wanted != found && !std::string_view{"*?[]\\"}.contains(wanted);
  };
  if (pattern.empty() || differs(pattern.front(), name.front()) ||
      differs(pattern.back(), name.back()))
    return false;
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace

IgnoreRules::IgnoreRules(std::string_view text, std::string_view folder, Pointer outer)
    : folder_length_(folder.size()), outer_(std::move(outer)) {
  for (Lines lines{text}; const auto line = lines.next();) {
    std::string_view rule = line->text;
    while (rule.ends_with(' ') && !rule.ends_with("\\ ")) rule.remove_suffix(1);
    if (rule.starts_with('#')) continue;
    Pattern pattern{{}, false, rule.starts_with('!'), rule.ends_with('/')};
    if (pattern.is_negated) rule.remove_prefix(1);
    if (pattern.needs_folder) rule.remove_suffix(1);
    pattern.is_anchored = rule.contains('/');
    if (rule.starts_with('/')) rule.remove_prefix(1);
    if (rule.empty()) continue;
    for (const std::string_view part : split(rule, '/')) pattern.parts.emplace_back(part);
    // `a/**` is what lies within a, and not a itself.
    if (pattern.is_anchored && pattern.parts.back() == "**")
      pattern.parts.insert(pattern.parts.end() - 1, "*");
    patterns_.push_back(std::move(pattern));
  }
}

/// Only the last `**` is ever tried again, so no pattern takes more than quadratic time.
bool IgnoreRules::Pattern::matches(const std::vector<std::string>& names) const {
  if (!is_anchored) return name_matches(parts.front(), names.back());
  std::size_t part = 0;
  std::size_t name = 0;
  std::optional<std::pair<std::size_t, std::size_t>> retry;
  while (name < names.size()) {
    if (part < parts.size() && parts[part] == "**") {
      retry = {++part, name};
    } else if (part < parts.size() && name_matches(parts[part], names[name])) {
      ++part;
      ++name;
    } else if (retry) {
      part = retry->first;
      name = ++retry->second;
    } else {
      return false;
    }
  }
  while (part < parts.size() && parts[part] == "**") ++part;
  return part == parts.size();
}

bool IgnoreRules::ignores(const std::string& path, bool is_folder) const {
  // The nearest file has the last word, and within a file the last line has.
  for (const IgnoreRules* rules = this; rules != nullptr; rules = rules->outer_.get()) {
    const auto names = split(std::string_view{path}.substr(rules->folder_length_), '/') |
                       std::ranges::to<std::vector<std::string>>();
    for (const Pattern& pattern : rules->patterns_ | std::views::reverse) {
      if ((is_folder || !pattern.needs_folder) && pattern.matches(names))
        return !pattern.is_negated;
    }
  }
  return false;
}

}  // namespace cronx::scan
