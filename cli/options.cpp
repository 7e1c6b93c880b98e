#include "options.hpp"

namespace cronx::cli {

OptionGroup input_options() {
  return {"Input", {file_option, system_option, dialect_option, name_option}};
}

OptionGroup zone_options() {
  return {"Time zone", {zone_option, dst_gap_option, dst_repeat_option}};
}

ParseOptions parse_options(const Arguments& arguments) {
  ParseOptions options{.dialect = arguments.choice<Dialect>(dialect_option).value_or(Dialect::cron),
                       .dst_gap = arguments.choice<DstGap>(dst_gap_option),
                       .dst_repeat = arguments.choice<DstRepeat>(dst_repeat_option)};
  if (arguments.has(name_option)) options.seed = arguments.values(name_option).back();
  return options;
}

std::optional<Zone> given_zone(const Arguments& arguments) {
  const auto name = arguments.value(zone_option);
  return name ? std::optional{Zone::named(*name)} : std::nullopt;
}

std::chrono::sys_seconds current_time() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

}  // namespace cronx::cli
