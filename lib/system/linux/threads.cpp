#include "system/linux/threads.hpp"

#include <sys/eventfd.h>

#include <csignal>
#include <utility>

#include "system/linux/checked.hpp"

namespace cronx::sys {

std::thread start_thread(Callback body) {
  // A thread inherits the mask, so it is never open to a signal, even for a moment.
  struct AllSignalsBlocked {
    AllSignalsBlocked() {
      sigset_t all;
      sigfillset(&all);
      pthread_sigmask(SIG_SETMASK, &all, &before);
    }
    ~AllSignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
    sigset_t before{};
  };
  try {
    const AllSignalsBlocked blocked;
    return std::thread{std::move(body)};
  } catch (const std::system_error& error) {
    throw std::system_error{error.code(), "cannot start a thread"};
  }
}

TaskQueue::TaskQueue(EventLoop& loop)
    : wake_(checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "cannot wait for a thread")),
      watch_(loop, wake_.get(), [this] { run_tasks(); }) {}

void TaskQueue::post(Callback task) {
  {
    const std::scoped_lock lock{mutex_};
    tasks_.push_back(std::move(task));
  }
  eventfd_write(wake_.get(), 1);
}

void TaskQueue::run_tasks() {
  eventfd_t count = 0;
  eventfd_read(wake_.get(), &count);
  std::vector<Callback> taken;
  {
    const std::scoped_lock lock{mutex_};
    taken.swap(tasks_);
  }
  for (Callback& task : taken) task();
}

void LoopThread::start() {
  thread_ = start_thread([this] {
    // A task that throws, as for want of memory, loses its own request and must not end the runner.
    while (true) {
      try {
        loop_.run();
        return;
      } catch (const std::exception&) {
        continue;
      }
    }
  });
}

void LoopThread::stop() noexcept {
  if (!thread_.joinable()) return;
  post([this] { loop_.stop(); });
  thread_.join();
}

}  // namespace cronx::sys
