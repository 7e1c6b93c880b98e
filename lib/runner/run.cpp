#include "runner/run.hpp"

#include <utility>

namespace cronx::runner {

int run(sys::LinuxSystem& system, RunSettings settings) {
  JobLoader loader{std::move(settings.jobs), system.now().second()};
  const auto open_store = [&] {
    return std::make_shared<store::Store>(store::open_backend(settings.store), sys::is_alive);
  };
  Console console{system, settings.console};
  Runner runner{system, loader, open_store, settings.runner};
  runner.subscribe(console);

  std::optional<Runner::Exit> exit;
  runner.start([&](Runner::Exit result) {
    exit = std::move(result);
    system.stop();
  });
  while (!exit) system.run();
  if (!*exit) throw Failure{exit->error()};
  return **exit == exit_done && console.has_dropped_entries() ? exit_bad_input : **exit;
}

}  // namespace cronx::runner
