#pragma once

#include <poll.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <cronx/actions.hpp>

#include "runner/job.hpp"
#include "store/store.hpp"

namespace cronx::cli {

/// Makes the runner's calls to the store, in order, on a thread of its own, so that a store that is
/// slow or away holds up no signal and no unlocked job. It renews holds and repeats failed records
/// by itself.
class StoreWorker {
public:
  /// The answer to a claim, a problem to log, or both.
  struct Reply {
    std::string job;
    FiringId firing = 0;
    std::optional<ClaimAnswer> answer{};
    /// Each call's problem is told once, however often the call is repeated.
    std::string problem{};
  };

  /// Throws StoreError.
  explicit StoreWorker(const std::optional<std::string>& location);
  StoreWorker(const StoreWorker&) = delete;
  StoreWorker& operator=(const StoreWorker&) = delete;
  /// Does not wait for a call that is under way.
  ~StoreWorker();

  /// Only before any call below. It blocks, returns the time that the job missed, and throws
  /// StoreError.
  std::optional<std::chrono::sys_seconds> register_at_start(const RunnableJob& job,
                                                            std::chrono::sys_seconds now);

  void register_job(const RunnableJob& job);
  void claim(const Firing& firing);
  void finish(const Firing& firing);
  /// For a firing that will not start, whether or not it was ever claimed.
  void release(const Firing& firing);
  void pass_over(const RunnableJob& job, std::chrono::sys_seconds time, Passed reason);
  /// Gives the calls that have failed one more try, now.
  void repeat_failed();

  pollfd interest() const;
  std::vector<Reply> take_replies();
  /// Whether every call has been tried and every reply taken. If not, interest() fires when that
  /// may be so.
  bool idle() const;

private:
  class Desk;
  struct Request;
  void submit(Request request);

  std::shared_ptr<Desk> desk_;
  std::thread thread_;
};

}  // namespace cronx::cli
