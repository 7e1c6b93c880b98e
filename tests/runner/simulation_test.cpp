// Several runners on one store, through seeded sequences of restarts, kills, reloads, pauses,
// outages and shortages. It checks the runner's three promises: no time runs twice, every due time
// has exactly one outcome, and a job never overlaps itself unless it may. It also checks that the
// store comes to know how each run ended.
//
// CRONX_SEEDS=100000 runs more seeds than the default.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <list>
#include <ranges>
#include <set>

#include <cronx/time.hpp>

#include "runner/scripted_runner.hpp"

using namespace cronx;
using namespace cronx::test;
using namespace std::chrono_literals;
using runner::JobPointer;
using std::chrono::sys_seconds;

namespace {

/// A job's name, and one of its times in seconds from the origin.
using JobTime = std::pair<std::string, std::int64_t>;

JobTime job_time(const std::string& job, sys_seconds time) { return {job, (time - origin) / 1s}; }

/// What one runner has published from its start to its end, and what it should have. The due times
/// are worked out from the schedules, without the dispatcher.
class Ledger final : public runner::Listener {
public:
  Ledger(World& world, milliseconds clock_offset, std::vector<JobPointer> jobs)
      : offered(std::move(jobs)), world_(world), clock_offset_(clock_offset) {}

  void on_event(const runner::Event& event) override {
    namespace kind = runner::event;
    if (std::holds_alternative<kind::Loaded>(event)) {
      catch_up();
      in_force_ = offered;
    } else if (const auto* toggled = std::get_if<kind::PauseToggled>(&event)) {
      catch_up();
      is_paused_ = toggled->paused;
    } else if (std::holds_alternative<kind::ShuttingDown>(event)) {
      catch_up();
      in_force_.clear();
    } else if (const auto* started = std::get_if<kind::Started>(&event)) {
      if (started->firing.attempt == 1) add_outcome(started->job, started->firing);
    } else if (const auto* skipped = std::get_if<kind::Skipped>(&event)) {
      add_outcome(skipped->job, skipped->firing);
      ++skips[skipped->reason];
    } else if (const auto* report = std::get_if<kind::Missed>(&event)) {
      if (!report->before_start) missed[report->job.name] += report->due.missed;
    } else if (const auto* error = std::get_if<kind::Error>(&event)) {
      gave_up_on_store = gave_up_on_store || error->message.contains("may be unrecorded");
    }
  }

  /// Adds the times that have come since the last call to those that are due.
  void catch_up() {
    const auto now =
        std::chrono::floor<std::chrono::seconds>(origin + world_.elapsed() + clock_offset_);
    for (const JobPointer& job : is_paused_ ? std::vector<JobPointer>{} : in_force_) {
      for (const sys_seconds time : job->plan.schedule.upcoming(counted_to_, Zone::utc())) {
        if (time > now) break;
        due.insert(job_time(job->name, time));
      }
    }
    counted_to_ = now;
  }

  /// The jobs that the runner gets when it next loads.
  std::vector<JobPointer> offered;
  std::set<JobTime> due;
  std::multiset<JobTime> outcomes;
  std::map<std::string, std::int64_t> missed;
  std::map<SkipReason, int> skips;
  bool gave_up_on_store = false;
  bool was_killed = false;
  milliseconds killed_at{};

private:
  void add_outcome(const runner::JobSpec& job, const Firing& firing) {
    if (firing.cause == Cause::schedule) outcomes.insert(job_time(job.name, firing.scheduled));
  }

  World& world_;
  milliseconds clock_offset_;
  std::vector<JobPointer> in_force_;
  sys_seconds counted_to_;
  bool is_paused_ = false;
};

struct Execution {
  JobTime which;
  bool is_first_attempt;
  const Machine* machine;
  const Machine::Process* process;
};

class Simulation {
public:
  /// A calm simulation has only graceful restarts and reloads, and jobs that end in good time.
  Simulation(unsigned seed, bool is_calm) : world_(seed), is_calm_(is_calm) {
    world_.store.round_trip = pick({2ms, 50ms, is_calm ? 100ms : 400ms});
    world_.store.batch_size = is_calm ? 1000 : pick({2, 1000});
    empties_store_ = !is_calm && one_in(4);
    outlasts_holds_ = !is_calm && !empties_store_ && one_in(4);
    for (int number = 0; number < 5; ++number) options_.push_back(random_options(number));
    for (std::size_t number = 0; number < options_.size(); ++number)
      jobs_.push_back(random_job(number));
    for (Machine& machine : machines_) {
      machine.name = "m" + std::to_string(&machine - machines_.data());
      machine.behaviour = [this](const sys::Program&) { return random_behaviour(); };
    }
    slots_.resize(pick({1, 2, 3}));
    for (Slot& slot : slots_) start(slot);
  }

  void run() {
    while (world_.elapsed() < length) {
      advance(up_to(4s));
      if (is_calm_) {
        disturb_gently();
      } else {
        disturb();
      }
    }
    advance(10s);
    for (Machine& machine : machines_) machine.process_limit = 1'000'000;
    is_ending_ = true;
    for (Slot& slot : slots_) signal(slot, SIGTERM);
    advance(3min);
    for (const Slot& slot : slots_) REQUIRE_MESSAGE(!slot.runner, "a runner did not exit");
  }

  void check_no_time_runs_twice() const {
    std::set<std::pair<JobTime, int>> seen;
    for (const Execution& run : executions()) {
      if (!run.is_first_attempt) continue;
      INFO(run.which.first, " for ", run.which.second);
      // An unlocked job is promised only within one runner.
      const int scope = options_of(run.which.first).lock ? -1 : run.process->parent;
      REQUIRE(seen.emplace(run.which, scope).second);
    }
  }

  void check_every_time_has_one_outcome() const {
    for (const Ledger& ledger : ledgers_) {
      for (const JobTime& outcome : ledger.outcomes) {
        INFO(outcome.first, " for ", outcome.second);
        REQUIRE(ledger.outcomes.count(outcome) == 1);
        REQUIRE(ledger.due.contains(outcome));
      }
      std::map<std::string, std::int64_t> unexplained;
      for (const JobTime& time : ledger.due)
        unexplained[time.first] += ledger.outcomes.contains(time) ? 0 : 1;
      for (const auto& [job, count] : ledger.missed) unexplained[job] -= count;
      for (const auto& [job, count] : unexplained) {
        INFO(job);
        // A runner that is killed can have one time being claimed, one queued and one in its
        // jitter.
        REQUIRE((count >= 0 && count <= (ledger.was_killed ? 3 : 0)));
      }
    }
  }

  void check_no_job_overlaps_itself() const {
    const std::vector<Execution> runs = executions();
    for (const Execution& first : runs) {
      for (const Execution& second : runs) {
        const bool overlaps = &first != &second && first.which.first == second.which.first &&
                              first.process->began <= second.process->began &&
                              second.process->began < first.process->ended;
        if (!overlaps) continue;
        INFO(first.which.first, " for ", first.which.second, " and ", second.which.second);
        REQUIRE(may_overlap(first, second));
      }
    }
  }

  void check_every_run_has_a_result() const {
    for (const store::Run& run : runs_without_result()) {
      INFO("the run for ", (run.scheduled.value_or(origin) - origin) / 1s, " on ", run.host);
      REQUIRE(excused_runs_.contains(run.id));
    }
  }

  /// Only a calm simulation can promise this.
  void check_every_locked_time_runs() const {
    std::set<JobTime> run;
    for (const Execution& execution : executions()) run.insert(execution.which);
    for (const JobPointer& job : jobs_) {
      if (!job->options().lock) continue;
      for (const sys_seconds time : job->plan.schedule.upcoming(origin + 2s, Zone::utc())) {
        if (time > origin + length) break;
        INFO(job->name, " for ", (time - origin) / 1s);
        REQUIRE(run.contains(job_time(job->name, time)));
      }
    }
  }

  void add_skips_to(std::map<SkipReason, int>& totals) const {
    for (const Ledger& ledger : ledgers_) {
      for (const auto& [reason, count] : ledger.skips) totals[reason] += count;
    }
  }

  std::vector<Execution> executions() const {
    std::vector<Execution> all;
    for (const Machine& machine : machines_) {
      for (const Machine::Process& process : machine.processes) {
        const auto& variables = process.program.variables;
        if (variables.contains("CRONX_EXIT_CODE")) continue;  // It is a hook.
        const sys_seconds time = parse_time(variables.at("CRONX_SCHEDULED"), {}, {});
        all.push_back({job_time(variables.at("CRONX_JOB"), time),
                       variables.at("CRONX_ATTEMPT") == "1", &machine, &process});
      }
    }
    return all;
  }

private:
  static constexpr milliseconds length = 80s;

  /// A place for one runner at a time, in which a supervisor starts another when it has gone.
  struct Slot {
    std::unique_ptr<ScriptedRunner> runner;
    Ledger* ledger = nullptr;
    milliseconds started{};
    milliseconds restart_at{};
  };

  bool one_in(unsigned count) { return world_.random() % count == 0; }
  milliseconds up_to(milliseconds most) {
    return milliseconds{world_.random() % (most.count() + 1)};
  }
  template <typename Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[world_.random() % values.size()];
  }

  JobOptions random_options(int number) {
    JobOptions options{.jitter = pick({0ms, 0ms, 3000ms}), .lock = !one_in(4)};
    // An unnamed job is known through a reload only by its line.
    if (options.lock || one_in(2)) options.name = "job" + std::to_string(number);
    if (is_calm_) return options;
    options.overlap =
        pick({Overlap::skip, Overlap::skip, Overlap::queue, Overlap::replace, Overlap::allow});
    if (one_in(3)) options.timeout = 4s;
    options.kill_after = 1s;
    options.retries = pick({0, 0, 3});
    options.on_failure = pick({"", "hook"});
    options.catch_up = options.lock && one_in(4);
    return options;
  }

  JobPointer random_job(std::size_t number) {
    const int period = is_calm_ ? 10 + 5 * static_cast<int>(number) : pick({2, 3, 5, 7, 20});
    runner::JobSpec spec = *job(
        "@every " + std::to_string(period) + "s",
        "job" + std::to_string(number) + " " + std::to_string(world_.random()), options_[number]);
    if (number == 0) spec.line.reset();  // Its start is published before its process is certain.
    return std::make_shared<const runner::JobSpec>(std::move(spec));
  }

  Machine::Behaviour random_behaviour() {
    if (is_calm_) return {.duration = up_to(500ms)};
    return {.duration = up_to(pick({20ms, 20ms, 1000ms, 6000ms, 45'000ms})),
            .status = one_in(4) ? 1 : 0,
            .ignores_term = one_in(4)};
  }

  void start(Slot& slot) {
    // Once a store has lost a claim, only its own clock says which times may have been run.
    const milliseconds offset = up_to(1500ms) - (empties_store_ ? 1500ms : 750ms);
    slot.ledger = &ledgers_.emplace_back(world_, offset, jobs_);
    slot.started = world_.elapsed();
    slot.runner = std::make_unique<ScriptedRunner>(
        world_, machines_.at(world_.random() % machines_.size()), jobs_,
        RunnerSetup{
            .settings = {.grace = one_in(3) && !is_calm_ ? std::optional{3000ms} : std::nullopt},
            .clock_offset = offset,
            .number = static_cast<int>(ledgers_.size()) - 1,
            .listener = slot.ledger});
  }

  void advance(milliseconds time) {
    for (const milliseconds end = world_.elapsed() + time; world_.elapsed() < end;) {
      world_.run_until(std::min(end, world_.elapsed() + 200ms));
      for (Slot& slot : slots_) supervise(slot);
    }
  }

  void supervise(Slot& slot) {
    if (slot.runner && slot.runner->exit) {
      // A runner that cannot reach the store at start says so, and has promised nothing.
      if (!slot.runner->exit->has_value()) slot.ledger->due.clear();
      if (slot.ledger->gave_up_on_store || world_.elapsed() < store_back_at_ + 1s) excuse_runs();
      remove(slot);
    }
    if (!slot.runner && !is_ending_ &&
        world_.elapsed() >= std::max(slot.restart_at, no_starts_until_)) {
      start(slot);
    }
  }

  void remove(Slot& slot) {
    slot.runner.reset();
    slot.restart_at = world_.elapsed() + up_to(2s);
  }

  static void signal(Slot& slot, int number) {
    if (slot.runner) slot.runner->system.signal(number);
  }

  void kill(Slot& slot) {
    if (!slot.runner || slot.runner->exit) return;
    slot.ledger->catch_up();
    slot.ledger->was_killed = true;
    slot.ledger->killed_at = world_.elapsed();
    excuse_runs();
    remove(slot);
  }

  std::vector<store::Run> runs_without_result() const {
    std::vector<store::Run> runs;
    for (const auto& [key, text] : world_.store.records) {
      for (const store::RunEntry& entry : store::decode_record(text).runs) {
        if (!entry.result) runs.push_back(entry.run);
      }
    }
    return runs;
  }

  /// A runner that is killed, or exits while the store is away or busy, leaves its runs without a
  /// result. Its last request may still be on its way.
  void excuse_runs() {
    world_.at(world_.elapsed() + world_.store.round_trip, [this] {
      for (const store::Run& run : runs_without_result()) excused_runs_.insert(run.id);
    });
  }

  void reload(Slot& slot) {
    const std::size_t number = world_.random() % jobs_.size();
    jobs_[number] = random_job(number);
    if (!slot.runner) return;
    slot.ledger->offered = jobs_;
    if (!is_calm_ && one_in(4) && options_.back().lock) slot.ledger->offered.pop_back();
    slot.runner->reload(slot.ledger->offered);
  }

  void disturb_gently() {
    Slot& slot = slots_[world_.random() % slots_.size()];
    // A second TERM would not be graceful, so the first is given time.
    if (one_in(2) && world_.elapsed() > slot.started + 4s) {
      signal(slot, SIGTERM);
      slot.started = world_.elapsed();
    } else {
      reload(slot);
    }
  }

  void disturb() {
    Slot& slot = slots_[world_.random() % slots_.size()];
    switch (world_.random() % 12) {
      case 0: signal(slot, SIGTERM); break;
      case 1: signal(slot, pick({SIGINT, SIGQUIT})); break;
      case 2: signal(slot, SIGUSR1); break;
      case 3:
        if (world_.elapsed() >= quiet_at_) kill(slot);
        break;
      case 4:
      case 5: reload(slot); break;
      case 6: machines_.at(world_.random() % 2).process_limit = pick({0, 2, 1'000'000}); break;
      case 7: empty_store(); break;
      default: interrupt(slot); break;
    }
  }

  /// Most simulations keep interruptions short and apart, because one of over 20 s ends a hold.
  void interrupt(Slot& slot) {
    if (world_.elapsed() < quiet_at_) return;
    const milliseconds duration = up_to(outlasts_holds_ ? 70s : 5s);
    quiet_at_ = world_.elapsed() + duration + 11s;
    if (slot.runner && !slot.runner->exit && one_in(3)) {
      slot.runner->system.freeze(duration);
      return;
    }
    bool& fault = one_in(2) ? world_.store.is_down : world_.store.loses_replies;
    fault = true;
    store_back_at_ = world_.elapsed() + duration;
    world_.at(world_.elapsed() + duration, [&fault] { fault = false; });
  }

  /// A runner that has never seen the record cannot know that it was lost, so none starts near
  /// this.
  void empty_store() {
    const auto is_new = [&](const Slot& slot) { return world_.elapsed() < slot.started + 8s; };
    if (!empties_store_ || std::ranges::any_of(slots_, is_new)) return;
    world_.store.records.clear();
    no_starts_until_ = world_.elapsed() + 3s;
  }

  const JobOptions& options_of(const std::string& job) const {
    return options_.at(job.back() - '0');
  }

  bool may_overlap(const Execution& first, const Execution& second) const {
    const JobOptions& options = options_of(first.which.first);
    if (options.overlap == Overlap::allow) return true;
    const Ledger& owner = *std::next(ledgers_.begin(), first.process->parent);
    if (first.process->parent == second.process->parent) return false;
    // Between runners, only `skip` is promised, and only while the store keeps its holds.
    if (!options.lock || options.overlap != Overlap::skip) return true;
    if (empties_store_ || outlasts_holds_) return true;
    // A job that has outlived its runner is seen only on its own machine, once it has been
    // recorded.
    const bool is_recorded =
        owner.killed_at > first.process->began + 200ms + 6 * world_.store.round_trip;
    return owner.was_killed &&
           second.process->began > first.process->began + store::hold_duration / 2 &&
           (first.machine != second.machine || !is_recorded);
  }

  World world_;
  bool is_calm_;
  bool empties_store_ = false;
  bool outlasts_holds_ = false;
  bool is_ending_ = false;
  milliseconds store_back_at_{};
  std::set<std::uint64_t> excused_runs_;
  milliseconds quiet_at_{};
  milliseconds no_starts_until_{};
  std::array<Machine, 2> machines_;
  std::vector<JobOptions> options_;
  std::vector<JobPointer> jobs_;
  std::list<Ledger> ledgers_;
  std::vector<Slot> slots_;
};

unsigned seed_count() {
  const char* const setting = std::getenv("CRONX_SEEDS");
  return setting != nullptr ? static_cast<unsigned>(std::stoul(setting)) : 300;
}

}  // namespace

TEST_CASE("through any faults, no time runs twice or vanishes, and no job overlaps itself") {
  std::map<SkipReason, int> skips;
  std::size_t runs = 0;
  for (unsigned seed = 0; seed < seed_count(); ++seed) {
    CAPTURE(seed);
    Simulation simulation{seed, false};
    simulation.run();
    simulation.check_no_time_runs_twice();
    simulation.check_every_time_has_one_outcome();
    simulation.check_no_job_overlaps_itself();
    simulation.check_every_run_has_a_result();
    simulation.add_skips_to(skips);
    runs += simulation.executions().size();
  }
  // The faults must really have been met.
  CHECK(runs > 30 * seed_count());
  CHECK(skips.size() == 7);
}

TEST_CASE("through graceful restarts and reloads, every time of a locked job runs exactly once") {
  for (unsigned seed = 0; seed < seed_count() / 3; ++seed) {
    CAPTURE(seed);
    Simulation simulation{seed, true};
    simulation.run();
    simulation.check_no_time_runs_twice();
    simulation.check_every_time_has_one_outcome();
    simulation.check_every_locked_time_runs();
  }
}
