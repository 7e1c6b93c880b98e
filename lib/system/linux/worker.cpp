#include "system/linux/worker.hpp"

#include <sys/eventfd.h>

#include <condition_variable>

#include <mutex>
#include <utility>

#include "core/os/descriptor.hpp"
#include "system/linux/checked.hpp"
#include "system/linux/threads.hpp"

namespace cronx::sys {

struct WorkerThread::Shared {
  void serve() {
    std::unique_lock lock{mutex};
    while (true) {
      changed.wait(lock, [this] { return closing || work; });
      if (closing) return;
      Callback taken = std::exchange(work, nullptr);
      lock.unlock();
      taken();
      taken = nullptr;
      eventfd_write(finished.get(), 1);
      lock.lock();
    }
  }

  /// Becomes readable when a piece of work is done.
  const Descriptor finished{
      checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "cannot wait for a thread")};

  std::mutex mutex;
  std::condition_variable changed;
  Callback work;
  bool closing = false;
};

WorkerThread::WorkerThread(EventLoop& loop)
    : shared_(std::make_shared<Shared>()),
      watch_(loop, shared_->finished.get(), [this] { finish(); }) {
  thread_ = start_thread([shared = shared_] { shared->serve(); });
}

WorkerThread::~WorkerThread() {
  {
    const std::scoped_lock lock{shared_->mutex};
    shared_->closing = true;
  }
  shared_->changed.notify_one();
  if (done_) {
    thread_.detach();
  } else {
    thread_.join();
  }
}

void WorkerThread::submit(Callback work, Callback done) {
  done_ = std::move(done);
  {
    const std::scoped_lock lock{shared_->mutex};
    shared_->work = std::move(work);
  }
  shared_->changed.notify_one();
}

void WorkerThread::finish() {
  eventfd_t count = 0;
  if (eventfd_read(shared_->finished.get(), &count) == 0) std::exchange(done_, nullptr)();
}

}  // namespace cronx::sys
