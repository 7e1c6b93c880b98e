#include <fmt/format.h>

#include <cronx/time.hpp>

#include "core/text/text.hpp"
#include "scan/platforms/finders.hpp"

namespace cronx::scan {
namespace {

constexpr Platform spring_platform{
    .name = "spring", .dialect = Dialect::spring, .is_in_utc = false, .has_own_zone_names = true};

/// Such as `5m`, or else the code that gives the length.
std::string length_of(const Expression& length, const Expression& unit) {
  std::string digits{length.source().substr(0, 64)};
  std::erase_if(digits, [](char c) { return c == '_' || c == 'L' || c == '"'; });
  const auto number = whole_number(digits).value_or(0);
  if (number > 0 && !unit) return format_duration(std::chrono::milliseconds{number});
  return fmt::format("{}{}{}", length.source().substr(0, 64), unit ? " " : "",
                     unit.source().substr(0, 64));
}

}  // namespace

void find_spring(SourceFile& file) {
  // These have an annotation of the same name, with other rules.
  if (!(file.has("@Scheduled") || file.has("annotation.Scheduled")) ||
      file.has("io.quarkus.scheduler") || file.has("io.micronaut.scheduling"))
    return;
  for (const Call& call : calls_of(file.code(), "Scheduled")) {
    const Arguments& arguments = call.arguments;
    // Within Kotlin's @Schedules it has no @.
    if (call.before != "@" && !arguments.named("cron")) continue;
    Mention details{&spring_platform, {}, std::string{decorated_function(file.code(), call.end)}};
    if (const Expression cron = arguments.named("cron")) {
      details.zone = arguments.named("zone").value();
      details.is_disabled = cron.literal() == "-" || cron.source().ends_with("CRON_DISABLED");
      if (details.is_disabled) details.untimed = "Never";
      file.add(cron.value(), std::move(details));
      continue;
    }
    for (const std::string_view key :
         {"fixedRate", "fixedRateString", "fixedDelay", "fixedDelayString"}) {
      const Expression length = arguments.named(key);
      if (!length) continue;
      details.untimed =
          fmt::format("Every {}, counted from {}", length_of(length, arguments.named("timeUnit")),
                      key.starts_with("fixedRate") ? "start-up" : "the end of its last run");
      file.add(length.value(), details);
    }
  }
}

}  // namespace cronx::scan
