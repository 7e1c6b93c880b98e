#include "runner/scripted_runner.hpp"

#include <csignal>

#include "support/process.hpp"

namespace cronx::test {

runner::JobPointer job(const std::string& expression, const std::string& command,
                       JobOptions options) {
  runner::JobSpec spec{.plan = {Schedule::parse(expression), {}, std::move(options)}};
  spec.name =
      spec.options().name.empty() ? command.substr(0, command.find(' ')) : spec.options().name;
  spec.command = {command};
  spec.definition = {.expression = expression, .jitter = spec.options().jitter};
  spec.line = {.expression = expression, .command = {command, ""}};
  return std::make_shared<const runner::JobSpec>(std::move(spec));
}

ScriptedRunner::ScriptedRunner(World& world, Machine& machine, std::vector<runner::JobPointer> jobs,
                               RunnerSetup setup)
    : system(world, machine, setup.clock_offset, setup.number),
      console_(system, {}),
      runner_(
          system, source,
          [&] { return world.connect([&](auto process) { return machine.is_alive(process); }); },
          setup.settings) {
  source.jobs = std::move(jobs);
  runner_.subscribe(setup.listener != nullptr ? *setup.listener : console_);
  runner_.start([this](runner::Runner::Exit result) {
    exit = std::move(result);
    system.freeze(std::chrono::years{1});
  });
}

void ScriptedRunner::reload(std::vector<runner::JobPointer> jobs) {
  source.jobs = std::move(jobs);
  system.signal(SIGHUP);
}

std::vector<std::string> ScriptedRunner::logged(std::string_view part) const {
  std::vector<std::string> lines = lines_of(system.err.text());
  std::erase_if(lines, [&](const std::string& line) { return !line.contains(part); });
  return lines;
}

}  // namespace cronx::test
