#include "core/text/text.hpp"
#include "core/text/words.hpp"
#include "scan/platforms/finders.hpp"

namespace cronx::scan {
namespace {

constexpr Platform jenkins_platform{
    .name = "jenkins", .dialect = Dialect::jenkins, .is_in_utc = false, .has_own_zone_names = true};

/// A trigger's text may have several schedules, comments, and a zone on its first line.
void add_trigger(SourceFile& file, const Value& spec, std::string_view trigger) {
  Mention details{&jenkins_platform, spec, std::string{trigger}};
  if (!spec.is_literal) return file.add(details);
  const std::string_view source = spec.place.in(file.text());
  std::size_t searched = 0;
  for (const std::string_view whole_line : split(spec.text, '\n')) {
    const std::string_view line = trim(whole_line);
    if (line.empty()) continue;
    Value written{std::string{line}, spec.place};
    // A line that has escapes is not found, and then neither is any after it.
    searched = source.find(line, searched);
    if (searched != std::string_view::npos) {
      written.place = {spec.place.offset + searched, line.size()};
      searched += line.size();
    }
    if (line.starts_with("TZ=")) {
      details.zone = Value{std::string{line.substr(3)}, written.place};
    } else if (!line.starts_with('#')) {
      file.add(written, details);
    }
  }
}

}  // namespace

void find_jenkins(SourceFile& file) {
  // Other Groovy, such as a Grails job, has a `cron` too.
  const bool is_pipeline = lowered(file.name()).contains("jenkinsfile") || file.has("pipeline") ||
                           file.has("triggers {");
  if (!is_pipeline) return;
  const Code& code = file.code();
  for (std::size_t at = 0; at < code.size(); ++at) {
    const std::string_view trigger = code[at];
    if ((trigger != "cron" && trigger != "pollSCM") || code[at - 1] == "def" ||
        code[at - 1] == "void")
      continue;
    Expression spec;
    if (const auto call = call_at(code, at)) {
      spec = call->arguments.get(trigger == "cron" ? "spec" : "scmpoll_spec", 0);
    } else if (code.is(at + 1, Token::Kind::string) ||
               code.is(at + 1, Token::Kind::computed_string)) {
      spec = {&code, at + 1, at + 2};
    }
    if (const std::optional<Value> value = spec.value())
      add_trigger(file, *value, trigger == "cron" ? "" : trigger);
  }
}

}  // namespace cronx::scan
