// The floor for a whole process: CLI11 with nothing to do.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

int main(int argc, char** argv) {
  try {
    CLI::App{}.parse(argc, argv);
    return 0;
  } catch (const std::exception&) {
    return 1;
  }
}
