// What a runner keeps of its jobs' output, and how little memory that takes.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "runner/scripted_runner.hpp"

using namespace cronx;
using namespace cronx::test;
using namespace std::chrono_literals;
using runner::KeptOutput;

namespace {

/// Gives events straight to a KeptOutput.
struct Runs {
  void start(JobId job, FiringId id) {
    kept.on_event(runner::event::Started{*spec, firing(job, id)});
  }
  void write(FiringId id, std::string_view text) {
    kept.on_event(runner::event::Output{*spec, id, sys::Stream::out, id, text, false});
  }
  void end(JobId job, FiringId id, int status) {
    kept.on_event(runner::event::Ended{*spec, firing(job, id, status), {}});
  }
  void run(JobId job, FiringId id, std::string_view text, int status) {
    start(job, id);
    write(id, text);
    end(job, id, status);
  }
  Firing firing(JobId job, FiringId id, int status = 0) const {
    return {.id = id, .job = job, .plan = {spec, &spec->plan}, .status = status};
  }

  runner::JobPointer spec = job("@daily", "job");
  KeptOutput kept;
};

}  // namespace

TEST_CASE("a job keeps its last run and its last failed one, and no more") {
  Runs runs;
  runs.run(1, 1, "first", 1);
  runs.run(1, 2, "second", 2);
  for (FiringId id = 3; id < 1000; ++id) runs.run(1, id, "fine", 0);
  CHECK(runs.kept.last_failed_run(1)->text() == "second");
  CHECK(runs.kept.last_run(1)->text() == "fine");
  CHECK(runs.kept.size() == 10);

  runs.kept.on_event(runner::event::Loaded{});
  CHECK(runs.kept.last_run(1) == nullptr);
  CHECK(runs.kept.size() == 0);
}

TEST_CASE("a run keeps its last 64 KiB, however they come") {
  Runs runs;
  runs.start(1, 1);
  std::string all;
  for (std::size_t size = 1; size < 200'000; size = size * 3 / 2 + 1) {
    const std::string part(size, static_cast<char>('a' + size % 26));
    runs.write(1, part);
    all += part;
    REQUIRE(runs.kept.text_of(1) ==
            all.substr(all.size() - std::min(all.size(), KeptOutput::limit_for_a_run)));
  }
  CHECK(runs.kept.size() == KeptOutput::limit_for_a_run);
}

TEST_CASE("a run that a later one has overtaken is still there at its end") {
  Runs runs;
  runs.start(1, 1);
  runs.run(1, 2, "quick", 0);
  runs.write(1, "slow");
  runs.end(1, 1, 0);
  CHECK(runs.kept.text_of(1) == "slow");
  runs.run(2, 3, "", 0);
  CHECK(runs.kept.text_of(1).empty());
}

TEST_CASE("10,000 noisy jobs stay within the limit, and each keeps its end") {
  Runs runs;
  const std::string noise(KeptOutput::limit_for_a_run, '.');
  const auto last_words = [](JobId job) { return fmt::format("the end of {}\n", job); };
  constexpr JobId failed = 10'001;
  runs.run(failed, failed, noise, 1);

  bool all_at_once = false;
  SUBCASE("one after another") {}
  SUBCASE("all at once") { all_at_once = true; }
  std::size_t peak = 0;
  for (JobId job = 1; job <= 10'000; ++job) {
    runs.start(job, job);
    runs.write(job, noise);
    runs.write(job, last_words(job));
    if (!all_at_once) runs.end(job, job, 0);
    peak = std::max(peak, runs.kept.size());
  }
  CHECK(peak <= KeptOutput::total_limit);
  for (JobId job = 1; job <= 10'000; ++job)
    REQUIRE(runs.kept.last_run(job)->text().ends_with(last_words(job)));
  // Successes give way before a failure does.
  CHECK((runs.kept.last_failed_run(failed)->text() == noise) == !all_at_once);
}

TEST_CASE("a hook is given the output of all the run's attempts") {
  World world;
  Machine machine;
  machine.behaviour = [](const sys::Program& program) {
    return Machine::Behaviour{.status = 1, .output = program.variables.at("CRONX_ATTEMPT") + "\n"};
  };
  const ScriptedRunner scripted{
      world, machine, {job("@reboot", "job", {.retries = 1, .on_failure = "mail"})}};
  world.run_until(1min);
  REQUIRE(machine.processes.size() == 3);
  CHECK(machine.processes.back().program.input == "1\n2\n");
}
