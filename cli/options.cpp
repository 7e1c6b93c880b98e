#include "options.hpp"

#include <unistd.h>

#include <cstdlib>

namespace cronx::cli {
namespace {

std::string_view environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

OptionGroup input_options() {
  return {"Input", {file_option, system_option, dialect_option, name_option}};
}

OptionGroup zone_options() {
  return {"Time zone", {zone_option, dst_gap_option, dst_repeat_option}};
}

ReadSettings read_settings(const Arguments& arguments) {
  return {.dialect = arguments.choice<Dialect>(dialect_option).value_or(Dialect::cron),
          .name = arguments.value(name_option).value_or(""),
          .dst_gap = arguments.choice<DstGap>(dst_gap_option),
          .dst_repeat = arguments.choice<DstRepeat>(dst_repeat_option),
          .zone = given_zone(arguments)};
}

Style style_for(int descriptor, const Arguments& arguments) {
  const std::string when = arguments.value(color_option).value_or("auto");
  if (when != "auto") return Style{when == "always"};
  return Style{environment_value("NO_COLOR").empty() && environment_value("TERM") != "dumb" &&
               isatty(descriptor) != 0};
}

std::optional<Zone> given_zone(const Arguments& arguments) {
  const auto name = arguments.value(zone_option);
  return name ? std::optional{Zone::named(*name)} : std::nullopt;
}

std::chrono::sys_seconds current_time() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

}  // namespace cronx::cli
