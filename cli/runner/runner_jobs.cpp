// How the runner takes on jobs: at start, and when the crontab is reloaded.

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include <cronx/english.hpp>
#include <cronx/time.hpp>

#include "core/text/text.hpp"
#include "runner/events.hpp"
#include "runner/runner.hpp"
#include "runner/system.hpp"

namespace cronx::cli {
namespace {

bool any_locked(const std::vector<JobPointer>& jobs) {
  return std::ranges::any_of(jobs, [](const JobPointer& job) { return job->options.lock; });
}

/// It is set up before the file is read, so that no change falls between the two.
std::optional<FileWatch> watch_for(const JobSource& source, const RunnerOptions& options) {
  if (!options.watch) return std::nullopt;
  if (!source.can_reload())
    throw Failure{"--watch needs a crontab that is a file, as in: -f crontab --watch"};
  return FileWatch{*source.path()};
}

std::string why_nothing_runs(const JobSource& source, const std::vector<JobPointer>& jobs) {
  if (source.path()) {
    return fmt::format("{} has no {}",
                       *source.path() == "-" ? "standard input" : printable(*source.path()),
                       jobs.empty() ? "jobs" : "job with any times left");
  }
  const RunnableJob& job = *jobs.front();
  const auto until = job.options.until;
  return fmt::format("the schedule has no times left{} ({})",
                     until ? " up to " + format_time(*until, job.shown_zone) : "",
                     explain(job.schedule));
}

}  // namespace

Runner::Runner(const JobSource& source, RunnerOptions options)
    : source_(source),
      options_(std::move(options)),
      watch_(watch_for(source, options_)),
      loaded_(source.load()),
      dispatcher_(Moment::now(), std::random_device{}()),
      roster_(dispatcher_, [this](const RunnableJob& job,
                                  auto time) { store_->pass_over(job, time, Passed::paused); }),
      log_(streams_.err().outlet, options_.log, loaded_.zone),
      processes_(streams_) {
  begin();
}

void Runner::begin() {
  const LoadedJobs loaded = std::exchange(loaded_, {});
  roster_.replace(loaded.jobs);
  if (any_locked(loaded.jobs)) store_.emplace(options_.store);
  for (const Roster::Entry& entry : roster_.entries()) {
    const RunnableJob& job = *entry.job;
    const auto missed = job.options.lock
                            ? store_->register_at_start(job, dispatcher_.now().second())
                            : std::nullopt;
    if (missed && job.options.catch_up) dispatcher_.catch_up(entry.id, *missed);
    dispatcher_.start_up(entry.id);
  }
  if (dispatcher_.finished())
    throw Failure{why_nothing_runs(source_, loaded.jobs), exit_answer_is_no};

  // Only now, so that Ctrl-C can still end a wait for input or for the store.
  waiter_.emplace();
  introduce(roster_.entries(), loaded.notes, Log::Loss::never);
}

void Runner::introduce(const std::vector<Roster::Entry>& entries,
                       const std::vector<std::string>& notes, Log::Loss loss) {
  for (const std::string& note : notes) {
    if (notes_told_.insert(note).second) log_.write({"note", Level::warning, "", note}, loss);
  }
  for (const Roster::Entry& entry : entries) {
    log_.write(schedule_event(*entry.job, dispatcher_.next_time(entry.id),
                              dispatcher_.is_paused(entry.id), dispatcher_.now().second()),
               loss);
  }
}

void Runner::reload() {
  if (!source_.can_reload()) {
    return log_.write({"note", Level::warning, "", "there is no crontab file to reload"});
  }
  const std::string path = printable(*source_.path());
  if (const int error = watch_ ? watch_->renew() : 0) {
    report_error("", fmt::format("cannot watch {}: {}", path, error_text(error)));
  }

  LoadedJobs loaded;
  try {
    loaded = source_.load();
    if (!store_ && any_locked(loaded.jobs)) store_.emplace(options_.store);
  } catch (const std::runtime_error& error) {
    return report_error("", fmt::format("{} was not reloaded, and the old jobs stay in force: {}",
                                        path, error.what()));
  }

  const bool had_times = emptied_ || dispatcher_.next_wake();
  const Roster::Changes changes = roster_.replace(loaded.jobs);
  for (const Roster::Entry& entry : changes.fresh) {
    if (entry.job->options.lock) store_->register_job(*entry.job);
  }
  emptied_ = had_times && !dispatcher_.next_wake();
  const std::int64_t changed = std::ssize(changes.fresh) - changes.added;
  log_.write({"reload",
              Level::info,
              "",
              fmt::format("{} has {}: {} added, {} changed, {} removed{}", path,
                          counted(std::ssize(loaded.jobs), "job"), changes.added, changed,
                          changes.removed, emptied_ ? "; waiting for the next reload" : ""),
              {{"jobs", std::int64_t{std::ssize(loaded.jobs)}},
               {"added", changes.added},
               {"changed", changed},
               {"removed", changes.removed}}});
  introduce(changes.fresh, loaded.notes, Log::Loss::counted);
}

void Runner::toggle_pause() {
  if (roster_.toggle_pause()) {
    log_.write({"pause", Level::info, "", "nothing starts until the next USR1"});
  } else {
    log_.write({"resume", Level::info, "", "jobs start again from their next times"});
  }
}

}  // namespace cronx::cli
