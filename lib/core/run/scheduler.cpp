#include <cronx/scheduler.hpp>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <unordered_map>
#include <vector>

#include <cronx/dispatcher.hpp>

namespace cronx {
namespace {

using std::chrono::milliseconds;
using std::chrono::sys_seconds;

/// Standard C++ cannot wait for the clock to be stepped, so it is looked at this often.
constexpr milliseconds longest_sleep = std::chrono::seconds{10};

struct Callbacks {
  Scheduler::Callback run;
  std::function<void(std::exception_ptr)> on_error;

  void report(const std::exception_ptr& error) const noexcept {
    try {
      if (on_error) on_error(error);
    } catch (...) {  // There is no one left to tell, and the other tasks must go on.
    }
  }

  void call(const Call& call) const noexcept {
    try {
      run(call);
    } catch (...) {
      report(std::current_exception());
    }
  }
};

}  // namespace

/// Users' code, destructors included, never runs while `mutex_` is held, so it is free to call back
/// in.
class SchedulerCore : public std::enable_shared_from_this<SchedulerCore> {
public:
  Task add(const Plan& plan, Callbacks callbacks) {
    const auto shared = std::make_shared<const Callbacks>(std::move(callbacks));
    const auto lock = enter();
    const JobId job = ++last_job_;
    callbacks_[job] = shared;
    dispatcher_.add(job, std::make_shared<const Plan>(plan));
    dispatcher_.start_up(job);
    return {weak_from_this(), job};
  }

  void set_paused(JobId job, bool paused) {
    const auto lock = enter();
    if (callbacks_.contains(job)) dispatcher_.set_paused(job, paused);
  }

  void cancel(JobId job) {
    auto lock = enter();
    const auto removed = callbacks_.extract(job);
    if (removed) dispatcher_.remove(job);
    lock.unlock();
  }

  std::optional<sys_seconds> next(JobId job) {
    const std::lock_guard lock{mutex_};
    if (!callbacks_.contains(job) || dispatcher_.is_paused(job)) return std::nullopt;
    return dispatcher_.next_time(job);
  }

  void shut_down() {
    auto lock = enter();
    dispatcher_.drain();
    lock.unlock();
    timer_.join();
    lock.lock();
    const auto released = std::exchange(callbacks_, {});
    lock.unlock();
  }

private:
  /// Locks, for a change that the timer thread must then look at.
  std::unique_lock<std::mutex> enter() {
    std::unique_lock lock{mutex_};
    dispatcher_.set_time(Moment::now());
    changed_.notify_one();
    return lock;
  }

  void keep_time() {
    std::unique_lock lock{mutex_};
    while (true) {
      dispatcher_.set_time(Moment::now());
      if (const auto action = dispatcher_.next_action()) {
        if (const auto* start = std::get_if<action::Start>(&*action))
          begin_call(start->firing, lock);
      } else if (!returned_.empty()) {
        join_returned(lock);
      } else if (dispatcher_.stage() != Dispatcher::Stage::running && dispatcher_.finished()) {
        return;
      } else if (const auto wake = dispatcher_.next_wake()) {
        changed_.wait_for(lock, std::min(*wake - dispatcher_.now().wall, longest_sleep));
      } else {
        changed_.wait(lock);
      }
    }
  }

  void begin_call(const Firing& firing, std::unique_lock<std::mutex>& lock) {
    const auto found = callbacks_.find(firing.job);
    if (found == callbacks_.end() || dispatcher_.is_paused(firing.job))
      return dispatcher_.exited(firing.id, 0);
    auto callbacks = found->second;
    try {
      calls_.emplace(firing.id, std::thread{&SchedulerCore::make_call, this, firing, callbacks});
    } catch (const std::system_error&) {
      dispatcher_.exited(firing.id, 1);
      lock.unlock();
      std::exchange(callbacks, nullptr)->report(std::current_exception());
      lock.lock();
    }
  }

  void make_call(const Firing& firing, std::shared_ptr<const Callbacks> callbacks) {
    callbacks->call({{weak_from_this(), firing.job}, firing.scheduled});
    callbacks.reset();
    const auto lock = enter();
    dispatcher_.exited(firing.id, 0);
    returned_.push_back(std::move(calls_.extract(firing.id).mapped()));
  }

  void join_returned(std::unique_lock<std::mutex>& lock) {
    std::vector<std::thread> threads = std::exchange(returned_, {});
    lock.unlock();
    for (std::thread& thread : threads) thread.join();
    lock.lock();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  Dispatcher dispatcher_{Moment::now(), 0};
  std::unordered_map<JobId, std::shared_ptr<const Callbacks>> callbacks_;
  std::unordered_map<FiringId, std::thread> calls_;
  std::vector<std::thread> returned_;
  JobId last_job_ = 0;
  std::thread timer_{&SchedulerCore::keep_time, this};  // Last, because it uses all the rest.
};

void Task::start() const {
  if (const auto core = core_.lock()) core->set_paused(id_, false);
}

void Task::stop() const {
  if (const auto core = core_.lock()) core->set_paused(id_, true);
}

void Task::cancel() const {
  if (const auto core = core_.lock()) core->cancel(id_);
}

std::optional<sys_seconds> Task::next() const {
  const auto core = core_.lock();
  return core ? core->next(id_) : std::nullopt;
}

Scheduler::Scheduler() : core_(std::make_shared<SchedulerCore>()) {}

Scheduler::~Scheduler() { core_->shut_down(); }

Task Scheduler::schedule(const Schedule& schedule, Callback callback, TaskOptions options) {
  if (!callback) throw std::invalid_argument{"cronx::Scheduler: the callback is empty"};
  if (options.overlap == Overlap::replace) {
    throw std::invalid_argument{"cronx::Scheduler: a running callback cannot be replaced"};
  }
  const JobOptions job{
      .overlap = options.overlap, .missed = options.missed, .paused = options.paused};
  return core_->add({schedule, schedule.zone_or(options.zone), job},
                    {std::move(callback), std::move(options.on_error)});
}

Task Scheduler::schedule(const Schedule& schedule, std::function<void()> callback,
                         TaskOptions options) {
  Callback adapted;
  if (callback) adapted = [plain = std::move(callback)](const Call&) { plain(); };
  return this->schedule(schedule, std::move(adapted), std::move(options));
}

}  // namespace cronx
