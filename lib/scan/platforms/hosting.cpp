// Vercel, Cloudflare Workers and Netlify.

#include "core/text/words.hpp"
#include "scan/platforms/finders.hpp"

namespace cronx::scan {
namespace {

std::optional<Objection> netlify_limit(std::string_view expression, const Schedule& /*schedule*/) {
  if (expression == "@reboot") return Objection{.message = "netlify has no @reboot"};
  if (expression == "@annually")
    return Objection{.message = "netlify has no @annually", .fix = "@yearly"};
  return std::nullopt;
}

constexpr Platform vercel_platform{.name = "vercel", .dialect = Dialect::vercel};
constexpr Platform vercel_schedules_platform{
    .name = "vercel", .dialect = Dialect::vercel, .is_lenient = true};
constexpr Platform cloudflare_platform{.name = "cloudflare", .dialect = Dialect::cloudflare};
constexpr Platform netlify_platform{
    .name = "netlify", .dialect = Dialect::vixie, .is_lenient = true, .object_to = netlify_limit};

void add_worker(SourceFile& file, const Cursor& worker, std::string_view name) {
  for (const Cursor& cron : worker.select({"triggers", "crons", "*"}))
    file.add(cron.value(), {&cloudflare_platform, {}, std::string{name}});
  for (const Cursor& workflow : worker.select({"workflows", "*"})) {
    for (const Cursor& cron : workflow["schedules"].one_or_many())
      file.add(cron.value(), {&cloudflare_platform, {}, std::string{workflow["name"].text()}});
  }
}

}  // namespace

void find_vercel(SourceFile& file) {
  constexpr std::size_t most_crons = 100;
  if (file.name() != "vercel.json") return;
  std::size_t count = 0;
  for (const Cursor& cron : file.select({"crons", "*"})) {
    Mention details{&vercel_platform, {}, std::string{cron["path"].text()}};
    if (++count == most_crons + 1)
      details.objection =
          Objection{.code = "too-many", .message = "vercel takes 100 crons for a project"};
    file.add(cron["schedule"].value(), std::move(details));
  }
  for (const Cursor& entry : file.select({"schedules", "*"}))
    file.add(entry["schedule"].value(),
             {&vercel_schedules_platform, {}, std::string{entry.key()}, entry["timezone"].value()});
}

void find_cloudflare(SourceFile& file) {
  if (!file.name().starts_with("wrangler")) return;
  for (const Cursor& root : file.documents()) {
    add_worker(file, root, root["name"].text());
    for (const Cursor& environment : root.select({"env", "*"}))
      add_worker(file, environment,
                 environment["name"] ? environment["name"].text() : environment.key());
  }
}

void find_netlify_in_toml(SourceFile& file) {
  if (file.name() != "netlify.toml") return;
  for (const Cursor& function : file.select({"functions", "*"}))
    file.add(function["schedule"].value(), {&netlify_platform, {}, std::string{function.key()}});
}

void find_netlify_in_code(SourceFile& file) {
  const bool has_import = file.has("@netlify/functions");
  if (!has_import && !file.path().contains("/netlify/functions/")) return;
  const Code& code = file.code();
  const Mention details{
      &netlify_platform, {}, std::string{file.name().substr(0, file.name().find('.'))}};
  for (const Call& call : calls_of(code, "schedule")) {
    if (has_import && call.receiver.empty() && call.before != "function" && call.arguments[1])
      file.add(call.arguments[0].value(), details);
  }
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] != "config" || code[at - 2] != "export") continue;
    // A type may stand before the =.
    const std::size_t equals = code[at + 1] == ":" ? at + 3 : at + 1;
    if (code[equals] == "=" && code[equals + 1] == "{")
      file.add(Arguments{code, equals + 1}.named("schedule").value(), details);
  }
}

}  // namespace cronx::scan
