// The floor for a whole process: CLI11 with nothing to do, and with WITH_ZONE, date's database as
// well.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#ifdef WITH_ZONE
#include <date/tz.h>
#endif

int main(int argc, char** argv) {
  try {
    CLI::App{}.parse(argc, argv);
#ifdef WITH_ZONE
    date::locate_zone("America/New_York")->get_info(date::sys_seconds{});
#endif
    return 0;
  } catch (const std::exception&) {
    return 1;
  }
}
