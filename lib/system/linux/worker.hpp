#pragma once

#include <memory>
#include <thread>

#include "system/linux/event_loop.hpp"

namespace cronx::sys {

class WorkerThread final : public Worker {
public:
  /// The thread is started here, before jobs can have used up the limit on processes.
  explicit WorkerThread(EventLoop& loop);
  WorkerThread(const WorkerThread&) = delete;
  WorkerThread& operator=(const WorkerThread&) = delete;
  ~WorkerThread() override;

  void submit(Callback work, Callback done) override;

private:
  /// The thread co-owns this, so that it can be left behind in the middle of a call.
  struct Shared;

  void finish();

  std::shared_ptr<Shared> shared_;
  ReadWatch watch_;
  /// Set while work is under way.
  Callback done_;
  std::thread thread_;
};

}  // namespace cronx::sys
