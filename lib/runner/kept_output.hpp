#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runner/events.hpp"

namespace cronx::runner {

/// The listener that keeps the end of what runs write, for hooks, pings and `cronx jobs log`: each
/// run that is under way, and each job's last run and last failed one.
///
/// Over `total_limit`, all keep less. Runs that have succeeded give way first, and the longest
/// first, so that a noisy job does not push out the few lines of a quiet one.
class KeptOutput final : public Listener {
public:
  static constexpr std::size_t limit_for_a_run = std::size_t{64} << 10;
  static constexpr std::size_t total_limit = std::size_t{16} << 20;

  struct Run {
    std::vector<char> tail{};
    /// How much it has written in all.
    std::uint64_t written = 0;
    JobId job = 0;
    /// False if it went straight to cronx's streams.
    bool is_captured = false;
    bool is_running = true;
    bool has_failed = false;
    bool awaits_hook = false;

    [[nodiscard]] std::string_view text() const { return std::string_view{tail}; }
  };

  void on_event(const Event& event) override;

  /// It lasts through a run's Ended event and its hook.
  [[nodiscard]] std::string_view text_of(FiringId run) const;
  /// The run that began last, which may still be going. These are null if there is none.
  [[nodiscard]] const Run* last_run(JobId job) const;
  [[nodiscard]] const Run* last_failed_run(JobId job) const;
  /// The memory that all the output takes.
  [[nodiscard]] std::size_t size() const { return size_; }

private:
  struct Latest {
    FiringId run = 0;
    FiringId failed_run = 0;
  };

  const Run* find(FiringId run) const;
  void begin(const JobSpec& job, const Firing& firing);
  void append(FiringId id, std::string_view bytes);
  void end(const Firing& firing);
  void forget_jobs_but(std::span<const Roster::Entry> jobs);
  /// Forgets a run unless it is still wanted.
  void release(FiringId id);
  /// Keeps the last `size` bytes, in memory for `capacity`.
  void reallocate(Run& run, std::size_t size, std::size_t capacity);
  void make_room();

  std::unordered_map<FiringId, Run> runs_;
  std::unordered_map<JobId, Latest> latest_;
  FiringId last_ended_ = 0;
  std::size_t size_ = 0;
};

}  // namespace cronx::runner
