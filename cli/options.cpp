#include "options.hpp"

namespace cronx::cli {

OptionGroup input_options() { return {"Input", {file_option, system_option, dialect_option, name_option}}; }

OptionGroup zone_options() { return {"Time zone", {zone_option, dst_gap_option, dst_repeat_option}}; }

ParseOptions parse_options(const Arguments& arguments) {
  ParseOptions options;
  if (const auto name = arguments.value(dialect_option)) options.dialect = *dialect_named(*name);
  if (arguments.has(name_option)) options.seed = arguments.values(name_option).back();
  if (const auto gap = arguments.value(dst_gap_option))
    options.dst_gap = *gap == "run" ? DstGap::run : DstGap::skip;
  if (const auto repeat = arguments.value(dst_repeat_option)) {
    options.dst_repeat = *repeat == "first"  ? DstRepeat::first
                         : *repeat == "last" ? DstRepeat::last
                                             : DstRepeat::both;
  }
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
