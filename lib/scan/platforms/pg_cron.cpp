#include "core/text/ascii.hpp"
#include "scan/platforms/finders.hpp"

namespace cronx::scan {
namespace {

constexpr Platform pg_cron_platform{.name = "pg_cron", .dialect = Dialect::pg_cron};

}  // namespace

void find_pg_cron(SourceFile& file) {
  if (!file.has("schedule") && !file.has("SCHEDULE")) return;
  const Code& code = file.code();
  for (std::size_t at = 0; at < code.size(); ++at) {
    const bool names_database = equal_ignoring_case(code.name_at(at), "schedule_in_database");
    if (!names_database && !equal_ignoring_case(code.name_at(at), "schedule")) continue;
    const auto call = call_at(code, at);
    // A definition, a grant or a comment names the function too.
    if (!call || !equal_ignoring_case(call->receiver, "cron") ||
        equal_ignoring_case(call->before, "function") ||
        equal_ignoring_case(call->before, "exists")) {
      continue;
    }
    const Arguments& arguments = call->arguments;
    const bool has_name = names_database ||
                          arguments.unnamed().size() + (arguments.named("command") ? 1 : 0) > 2 ||
                          arguments.named("schedule");
    file.add(arguments.get("schedule", has_name ? 1 : 0).value(),
             {&pg_cron_platform,
              {},
              has_name ? arguments.get("job_name", 0).literal() : "",
              std::nullopt,
              equal_ignoring_case(arguments.get("active", 5).source(), "false")});
  }
}

}  // namespace cronx::scan
