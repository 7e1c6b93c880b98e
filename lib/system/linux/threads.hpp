#pragma once

#include <mutex>
#include <thread>
#include <vector>

#include "core/os/descriptor.hpp"
#include "system/linux/event_loop.hpp"

namespace cronx::sys {

/// A thread that takes no signals, since those are for the main loop. Throws std::system_error.
[[nodiscard]] std::thread start_thread(Callback body);

/// Runs on a loop the tasks that any thread gives it, in their order.
class TaskQueue {
public:
  explicit TaskQueue(EventLoop& loop);
  void post(Callback task);

private:
  void run_tasks();

  Descriptor wake_;
  ReadWatch watch_;
  std::mutex mutex_;
  std::vector<Callback> tasks_;
};

/// A second event loop, for work that must not take the main one's time. What is registered with
/// loop() is the thread's between start() and stop(), and the owner's before and after.
class LoopThread {
public:
  LoopThread() : tasks_(loop_) {}
  LoopThread(const LoopThread&) = delete;
  LoopThread& operator=(const LoopThread&) = delete;
  ~LoopThread() { stop(); }

  [[nodiscard]] EventLoop& loop() { return loop_; }
  void start();
  void post(Callback task) { tasks_.post(std::move(task)); }
  void stop() noexcept;

private:
  EventLoop loop_;
  TaskQueue tasks_;
  std::thread thread_;
};

}  // namespace cronx::sys
