#include "runner/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "core/text/text.hpp"
#include "runner/events.hpp"
#include "runner/system.hpp"

namespace cronx::cli {
namespace {

using Stage = Dispatcher::Stage;

/// In a burst of due jobs, signals, exits and output are attended to after this many actions.
constexpr int actions_in_a_turn = 16;
/// How long a runner that has been told to go waits for a reader or a store that takes nothing.
constexpr std::chrono::seconds patience{2};

constexpr pollfd no_interest{-1, 0, 0};

}  // namespace

int Runner::run() {
  while (true) {
    // A reload comes when nothing more is due and before time moves on. So every time up to now
    // belongs to the old jobs and every later one to the new, and none is lost or run twice.
    while (!dispatch() && reload_wanted_) continue;
    if (std::exchange(reload_wanted_, false) && dispatcher_.stage() == Stage::running && !wound_up_)
      reload();
    check_streams();
    if (done()) return exit_status();
    wait();
  }
}

bool Runner::dispatch() {
  for (int count = 0; count < actions_in_a_turn; ++count) {
    const std::optional<Action> action = dispatcher_.next_action();
    if (!action) return true;
    std::visit([this](const auto& each) { perform(each); }, *action);
  }
  return false;
}

void Runner::wait() {
  std::vector<pollfd> interests{store_ ? store_->interest() : no_interest,
                                watch_ ? watch_->interest() : no_interest};
  for (const Stream& stream : streams_)
    interests.insert(interests.end(), {stream.outlet.interest(), stream.relay.interest()});
  std::optional<SteadyTime> deadline = dispatcher_.next_deadline();
  for (const auto other : {patience_ends_, watch_ ? watch_->settles() : std::nullopt}) {
    if (other) deadline = std::min(*other, deadline.value_or(*other));
  }

  const std::vector<int> signals = waiter_->wait(interests, dispatcher_.next_wake(), deadline);
  dispatcher_.set_time(Moment::now());
  const SteadyTime now = dispatcher_.now().steady;

  // Exits come first: a job that has ended is not to be stopped, waited for, or taken for an
  // overlap.
  if (std::ranges::count(signals, SIGCHLD) > 0) reap();
  for (const int signal : signals) answer(signal);
  auto happened = interests.begin();
  if (happened++->revents != 0) take_store_replies();
  if (happened++->revents != 0) watch_->attend(now);
  for (Stream& stream : streams_) {
    stream.outlet.attend(happened++->revents);
    if (happened++->revents != 0) stream.relay.attend();
  }
  if (watch_ && watch_->take_change(now)) reload_wanted_ = true;
}

void Runner::answer(int signal) {
  switch (signal) {
    case SIGTERM:
      if (!std::exchange(terminated_, true) && dispatcher_.stage() < Stage::stopping)
        return shut_down("got TERM");
      return stop("got TERM again", exit_after_signal(SIGTERM));
    case SIGINT: return stop("got INT", exit_after_signal(SIGINT));
    case SIGQUIT: return stop("got QUIT", exit_after_signal(SIGQUIT));
    case SIGUSR1: return dispatcher_.stage() == Stage::running ? toggle_pause() : void();
    case SIGHUP:
    case SIGUSR2: reload_wanted_ = true; return;
    default: return;
  }
}

void Runner::shut_down(std::string_view cause) {
  if (dispatcher_.stage() != Stage::running) return;
  dispatcher_.drain(options_.grace);
  log_.write(shutdown_event(cause, dispatcher_.running(), options_.grace));
}

void Runner::stop(std::string_view cause, int status) {
  if (dispatcher_.stage() >= Stage::stopping) return dispatcher_.kill();
  stop_status_ = status;
  log_.write(shutdown_event(cause, dispatcher_.running(), std::nullopt));
  dispatcher_.stop();
}

void Runner::reap() {
  for (const Processes::Exit& exit : processes_.reap())
    dispatcher_.exited(exit.firing, exit.status);
}

void Runner::take_store_replies() {
  for (StoreWorker::Reply& reply : store_->take_replies()) {
    if (!reply.problem.empty()) report_error(std::move(reply.job), std::move(reply.problem));
    if (reply.answer) dispatcher_.claimed(reply.firing, *reply.answer);
  }
}

void Runner::check_streams() {
  for (Stream& stream : streams_) {
    if (stream.outlet.closed()) shut_down("the output was closed");
    if (const int error = stream.outlet.take_failure())
      report_error("", "cannot write output: " + error_text(error));
  }
  log_.report_dropped();
}

bool Runner::done() {
  const Stage stage = dispatcher_.stage();
  // A claim that the store has yet to answer is not waited for once jobs are being stopped.
  const bool over =
      stage >= Stage::stopping ? dispatcher_.running().empty() : dispatcher_.finished();
  if (!over || (emptied_ && stage == Stage::running)) return false;
  if (!std::exchange(wound_up_, true)) wind_up();

  std::size_t backlog = 0;
  std::uint64_t written = 0;
  for (const Stream& stream : streams_) {
    backlog += stream.outlet.backlog();
    written += stream.outlet.bytes_written();
  }
  const bool settled = dispatcher_.finished() && (!store_ || store_->idle());
  if (settled && backlog == 0) return true;
  if (stage == Stage::running || (stage == Stage::draining && !settled)) return false;

  const SteadyTime now = dispatcher_.now().steady;
  if (std::exchange(bytes_written_, written) != written || !patience_ends_)
    patience_ends_ = now + patience;
  if (now < *patience_ends_) return false;
  if (backlog > 0)
    report_error("", fmt::format("{} of output were lost, because nothing read them",
                                 counted(static_cast<std::int64_t>(backlog), "byte")));
  return true;
}

void Runner::wind_up() {
  for (Stream& stream : streams_) {
    stream.relay.drain_all();
    stream.outlet.flush();
  }
  roster_.settle_pauses();
  if (store_) store_->repeat_failed();
  if (dispatcher_.stage() == Stage::running)
    log_.write({"done", Level::info, "", "no times are left"});
}

int Runner::exit_status() {
  if (stop_status_) return *stop_status_;
  if (dispatcher_.stage() >= Stage::stopping)
    return exit_after_signal(SIGTERM);  // The grace ran out.
  const auto any_outlet = [this](auto test) {
    return std::ranges::any_of(streams_, test, &Stream::outlet);
  };
  if (any_outlet(&Outlet::closed) && !terminated_) return exit_after_signal(SIGPIPE);
  const int status = dispatcher_.stage() == Stage::running ? last_status_ : exit_done;
  return status == exit_done && any_outlet(&Outlet::has_failed) ? exit_bad_input : status;
}

template <typename News>
void Runner::perform(const News& news) {
  log_.write(event_for(news));
}

void Runner::perform(const action::Claim& claim) { store_->claim(claim.firing); }

void Runner::perform(const action::Start& start) {
  log_.write(event_for(start));  // First, or the job's own output could come before it.
  launch(start.firing, attempt_program(start.firing));
}

void Runner::perform(const action::StartHook& hook) {
  launch(hook.firing, hook_program(hook.firing));
}

void Runner::perform(const action::Terminate& terminate) {
  log_.write(event_for(terminate));
  if (const int error = processes_.terminate(terminate.firing.id)) {
    report_error(job_of(terminate.firing).name, "cannot send TERM: " + error_text(error));
  }
}

void Runner::perform(const action::Kill& kill) {
  log_.write(event_for(kill));
  if (const int error = processes_.kill(kill.firing.id)) {
    report_error(job_of(kill.firing).name, "cannot send KILL: " + error_text(error));
  }
  reap();  // If only the rest of its group was left, no SIGCHLD need come.
}

void Runner::perform(const action::Skipped& skipped) {
  log_.write(event_for(skipped));
  if (skipped.firing.plan->options.lock) store_->release(skipped.firing);
  if (skipped.reason == SkipReason::overlap) pass_over(skipped.firing);
}

void Runner::perform(const action::Queued& queued) {
  log_.write(event_for(queued));
  pass_over(
      queued.firing);  // It is claimed when its turn comes, and must not look forgotten until then.
}

void Runner::pass_over(const Firing& firing) {
  if (!firing.plan->options.lock || firing.cause == Cause::start_up) return;
  store_->pass_over(job_of(firing), firing.scheduled, Passed::skipped);
}

void Runner::perform(const action::Ended& ended) {
  const Firing& firing = ended.firing;
  last_status_ = firing.status;
  if (firing.plan->options.lock) store_->finish(firing);
  const bool goes_on = dispatcher_.stage() == Stage::running && !dispatcher_.is_paused(firing.job);
  log_.write(end_event(firing, goes_on ? dispatcher_.next_time(firing.job) : std::nullopt));
}

void Runner::perform(const action::TimesMissed& missed) {
  log_.write(event_for(missed));
  if (!missed.fires && missed.plan->options.lock) {
    store_->pass_over(job_of(*missed.plan), missed.due.time, Passed::skipped);
  }
}

void Runner::launch(const Firing& firing, const Program& program) {
  const RunnableJob& job = job_of(firing);
  const auto label = [&](const Style& style) {
    return options_.raw ? ""
                        : style.paint(Tone::dim, fmt::format("[{}]", printable(job.name))) + ' ';
  };
  std::optional<Processes::Labels> labels;
  if (job.crontab) labels = {label(options_.out_style), label(options_.log.style)};
  try {
    processes_.start(firing.id, program, labels);
  } catch (const std::system_error& error) {
    report_error(job.name, fmt::format("cannot run \"{}\": {}", printable(program.words.front()),
                                       error.code().message()));
    dispatcher_.exited(firing.id,
                       error.code().value() == ENOENT ? exit_not_found : exit_cannot_execute);
  }
}

void Runner::report_error(std::string job, std::string message) {
  log_.write({"error", Level::failure, std::move(job), std::move(message)});
}

}  // namespace cronx::cli
