#include "runner/store_worker.hpp"

#include <sys/eventfd.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <map>
#include <mutex>

#include "core/os/descriptor.hpp"
#include "options.hpp"
#include "runner/system.hpp"

namespace cronx::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// A call that fails more slowly than this was waiting for a silent store, and so would those
/// behind it.
constexpr std::chrono::milliseconds slow_failure{500};

ClaimAnswer answer_for(Claim claim) {
  switch (claim) {
    case Claim::won: return ClaimAnswer::won;
    case Claim::taken: return ClaimAnswer::taken;
    case Claim::busy: return ClaimAnswer::held;
    case Claim::again: break;
  }
  return ClaimAnswer::again;
}

}  // namespace

struct StoreWorker::Request {
  enum class Kind { register_job, claim, renew, finish, release, pass_over };

  Kind kind;
  std::string job;
  FiringId firing = 0;
  JobDefinition definition{};
  /// Nothing for a run that claims no time.
  std::optional<std::chrono::sys_seconds> time{};
  ClaimOptions options{};
  RunResult result{};
  Passed passed = Passed::skipped;
  Clock::time_point submitted{};
  bool has_failed = false;
};

/// What the two threads share, and what the worker keeps. The worker co-owns it, so it can be left
/// behind.
class StoreWorker::Desk {
public:
  explicit Desk(const std::optional<std::string>& location)
      : store(location),
        doorbell(checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "wait for the store")) {}

  void work() {
    std::unique_lock lock{mutex};
    while (!closing) {
      if (std::exchange(repeat_now, false) || (next_round_ && *next_round_ <= Clock::now()))
        begin_round();
      if (requests.empty()) {
        set_idle();
        next_round_ ? static_cast<void>(changed.wait_until(lock, *next_round_))
                    : changed.wait(lock);
        continue;
      }
      Request request = std::move(requests.front());
      requests.pop_front();
      busy = true;
      lock.unlock();
      Reply reply = serve(request);
      lock.lock();
      if (reply.answer || !reply.problem.empty()) {
        replies.push_back(std::move(reply));
        eventfd_write(doorbell.get(), 1);
      }
    }
  }

  Store store;
  const Descriptor doorbell;

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Request> requests;
  std::vector<Reply> replies;
  bool busy = false;
  bool idleness_awaited = false;
  bool repeat_now = false;
  bool closing = false;

private:
  struct Bid {
    std::string job;
    Run run;
    bool held = false;
    bool has_failed = false;
  };

  void set_idle() {
    busy = false;
    if (std::exchange(idleness_awaited, false)) eventfd_write(doorbell.get(), 1);
  }

  /// Renewals go first, so that a long queue cannot make a hold lapse.
  void begin_round() {
    next_round_.reset();
    const Clock::time_point now = Clock::now();
    for (auto& [job, request] : std::exchange(unfinished_, {})) {
      request.submitted = now;
      requests.push_front(std::move(request));
    }
    for (const auto& [firing, bid] : bids_) {
      if (!bid.held) continue;
      requests.push_front(
          {.kind = Request::Kind::renew, .job = bid.job, .firing = firing, .submitted = now});
    }
  }

  Reply serve(Request& request) {
    Reply reply{request.job, request.firing};
    const Clock::time_point began = Clock::now();
    const bool doomed = request.submitted < outage_seen_;
    prepare(request);
    try {
      if (doomed) throw StoreError{outage_};
      reply.answer = call(request);
    } catch (const std::exception& error) {
      if (!doomed && Clock::now() - began > slow_failure) {
        outage_seen_ = Clock::now();
        outage_ = error.what();
      }
      note_failure(request, error.what(), reply);
    }
    const bool holding =
        std::ranges::any_of(bids_, [](const auto& bid) { return bid.second.held; });
    if (!holding && unfinished_.empty()) {
      next_round_.reset();
    } else if (!next_round_) {
      next_round_ = Clock::now() + renewal_interval;
    }
    return reply;
  }

  /// The part of a request that must happen even if the store is away.
  void prepare(const Request& request) {
    if (request.kind == Request::Kind::claim && !bids_.contains(request.firing)) {
      bids_.emplace(request.firing, Bid{request.job, new_run(request.time, current_time())});
    } else if (request.kind == Request::Kind::finish) {
      bids_.at(request.firing).held = false;
    } else if (request.kind == Request::Kind::register_job) {
      // An older definition, repeated later, would replace this one.
      std::erase_if(unfinished_, [&](const auto& owed) {
        return owed.first == request.job && owed.second.kind == request.kind;
      });
    }
  }

  std::optional<ClaimAnswer> call(const Request& request) {
    const auto bid = bids_.find(request.firing);
    switch (request.kind) {
      case Request::Kind::register_job:
        store.register_job(request.job, request.definition, current_time());
        break;
      case Request::Kind::claim: return claim(request, bid->second);
      case Request::Kind::renew: store.renew(request.job, bid->second.run); break;
      case Request::Kind::finish:
        store.finish(request.job, bid->second.run, request.result);
        bids_.erase(bid);
        break;
      case Request::Kind::release:
        if (bid != bids_.end()) store.release(request.job, bids_.extract(bid).mapped().run);
        break;
      case Request::Kind::pass_over:
        store.pass_over(request.job, *request.time, request.passed);
        break;
    }
    return std::nullopt;
  }

  ClaimAnswer claim(const Request& request, Bid& bid) {
    // The store must know the job, and that its last run is over, before it can judge a claim.
    for (auto owed = unfinished_.lower_bound(request.job);
         owed != unfinished_.end() && owed->first == request.job; owed = unfinished_.erase(owed)) {
      call(owed->second);
    }
    const Claim claim = store.claim(request.job, bid.run, request.options);
    bid.held = claim == Claim::won;
    bid.has_failed = false;
    const ClaimAnswer answer = answer_for(claim);
    if (claim == Claim::taken || claim == Claim::busy) bids_.erase(request.firing);
    return answer;
  }

  void note_failure(Request& request, std::string_view cause, Reply& reply) {
    const auto tell_once = [&](bool& has_failed, std::string_view what) {
      if (!std::exchange(has_failed, true)) reply.problem.append(what).append(": ").append(cause);
    };
    switch (request.kind) {
      case Request::Kind::claim:
        reply.answer = ClaimAnswer::failed;
        return tell_once(bids_.at(request.firing).has_failed,
                         "cannot claim a run, and will keep trying");
      case Request::Kind::renew:
        return tell_once(bids_.at(request.firing).has_failed,
                         "cannot renew its hold, but the run goes on");
      case Request::Kind::register_job:
      case Request::Kind::finish:
        tell_once(request.has_failed, request.kind == Request::Kind::finish
                                          ? "cannot record its result yet"
                                          : "cannot register it yet");
        unfinished_.emplace(request.job, request);
        return;
      case Request::Kind::release:
        bids_.erase(request.firing);
        return;  // Its hold, if any, ends by itself.
      case Request::Kind::pass_over: return;
    }
  }

  std::map<FiringId, Bid> bids_;
  /// Failed calls that are to be repeated, by job and then oldest first.
  std::multimap<std::string, Request> unfinished_;
  std::optional<Clock::time_point> next_round_;
  Clock::time_point outage_seen_{};
  std::string outage_;
};

StoreWorker::StoreWorker(const std::optional<std::string>& location)
    : desk_(std::make_shared<Desk>(location)) {}

StoreWorker::~StoreWorker() {
  if (!thread_.joinable()) return;
  std::unique_lock lock{desk_->mutex};
  desk_->closing = true;
  const bool busy = desk_->busy;
  lock.unlock();
  desk_->changed.notify_one();
  busy ? thread_.detach() : thread_.join();
}

std::optional<std::chrono::sys_seconds> StoreWorker::register_at_start(
    const RunnableJob& job, std::chrono::sys_seconds now) {
  return desk_->store.register_job(job.name, job.definition, now);
}

void StoreWorker::submit(Request request) {
  request.submitted = Clock::now();
  std::unique_lock lock{desk_->mutex};
  desk_->requests.push_back(std::move(request));
  lock.unlock();
  desk_->changed.notify_one();
  if (thread_.joinable()) return;
  thread_ = std::thread{[desk = desk_] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);  // Signals are for the loop's thread.
    desk->work();
  }};
}

void StoreWorker::register_job(const RunnableJob& job) {
  submit({.kind = Request::Kind::register_job, .job = job.name, .definition = job.definition});
}

void StoreWorker::claim(const Firing& firing) {
  const RunnableJob& job = job_of(firing);
  submit({.kind = Request::Kind::claim,
          .job = job.name,
          .firing = firing.id,
          .time = firing.cause == Cause::start_up ? std::nullopt : std::optional{firing.scheduled},
          .options = {.exclusive = job.options.overlap == Overlap::skip,
                      .catching_up = firing.cause == Cause::catch_up}});
}

void StoreWorker::finish(const Firing& firing) {
  submit({.kind = Request::Kind::finish,
          .job = job_of(firing).name,
          .firing = firing.id,
          .result = {firing.status, firing.duration}});
}

void StoreWorker::release(const Firing& firing) {
  submit({.kind = Request::Kind::release, .job = job_of(firing).name, .firing = firing.id});
}

void StoreWorker::pass_over(const RunnableJob& job, std::chrono::sys_seconds time, Passed reason) {
  submit({.kind = Request::Kind::pass_over, .job = job.name, .time = time, .passed = reason});
}

void StoreWorker::repeat_failed() {
  const std::lock_guard lock{desk_->mutex};
  desk_->repeat_now = thread_.joinable();
  desk_->changed.notify_one();
}

pollfd StoreWorker::interest() const { return {desk_->doorbell.get(), POLLIN, 0}; }

std::vector<StoreWorker::Reply> StoreWorker::take_replies() {
  const std::lock_guard lock{desk_->mutex};
  eventfd_t rings = 0;
  eventfd_read(desk_->doorbell.get(), &rings);
  return std::exchange(desk_->replies, {});
}

bool StoreWorker::idle() const {
  const std::lock_guard lock{desk_->mutex};
  desk_->idleness_awaited = desk_->busy || desk_->repeat_now || !desk_->requests.empty();
  return !desk_->idleness_awaited && desk_->replies.empty();
}

}  // namespace cronx::cli
