#include <cronx/time.hpp>

#include "commands/commands.hpp"
#include "input.hpp"
#include "options.hpp"
#include "output/inventory.hpp"

namespace cronx::cli {
namespace {

constexpr Option scan_from_option{"from", "TIME", "Give each next time after this (default: now)"};

int run_scan(const Arguments& arguments) {
  std::chrono::sys_seconds from = current_time();
  if (const auto given = arguments.value(scan_from_option)) {
    const std::optional<Zone> zone = given_zone(arguments);
    from = parse_time(*given, zone ? *zone : Zone::local(), from);
  }
  std::vector<std::string> paths = given_paths(arguments);
  if (paths.empty() && !arguments.has(machine_option)) paths = {"."};
  return print_inventory(take_inventory(paths, scan::NamedFiles::may_be_anything, arguments), paths,
                         from, arguments);
}

}  // namespace

Command scan_command() {
  return {.name = "scan",
          .summary = "List every schedule in a repository, or on this machine",
          .usages = {"[PATH... | --machine] [options]"},
          .groups = {{"Input", {machine_option, system_option, dialect_option}},
                     {"Times", {scan_from_option, zone_option}},
                     {"Output", {json_option}}},
          .examples = {"cronx scan", "cronx scan deploy .github --tz Europe/Berlin",
                       "cronx scan --machine", "cronx scan --from 2027-03-14 --json"},
          .run = run_scan};
}

}  // namespace cronx::cli
