#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <vector>

#include <cronx/schedule.hpp>

namespace cronx {

/// The times of many schedules, merged in order. Memory does not grow with the number of times
/// taken.
///
///     cronx::Agenda agenda{now, cronx::Agenda::Order::next};
///     for (const auto& job : crontab.jobs) agenda.add(job.schedule, zone);
///     while (const auto entry = agenda.take()) show(entry->time, crontab.jobs[entry->index]);
class Agenda {
public:
  enum class Order { next, prev };

  struct Entry {
    std::chrono::sys_seconds time;
    /// Counts the calls of add() from 0. Entries with one time come in this order.
    std::size_t index;
  };

  /// `from` itself is left out.
  Agenda(std::chrono::sys_seconds from, Order order) : from_(from), order_(order) {}

  /// `schedule` must outlive the agenda.
  void add(const Schedule& schedule, const Zone& zone);
  std::optional<Entry> take();

private:
  struct Member {
    const Schedule* schedule;
    Zone zone;
  };

  /// Moves the entry at the back to its following time and into the heap, or drops it if it has
  /// none.
  void advance_last();
  auto heap_order() const;

  std::chrono::sys_seconds from_;
  Order order_;
  std::vector<Member> members_;
  std::vector<Entry> heap_;
};

/// What a change of the clock did to a fire time.
enum class DstEffect {
  none,
  moved,        ///< The clock jumped over its time, so it fires at the jump.
  first_pass,   ///< The clock will show this time again.
  second_pass,  ///< The clock has shown this time before.
};

/// `time` must be one of the schedule's times in `zone`.
DstEffect dst_effect(const Schedule& schedule, std::chrono::sys_seconds time, const Zone& zone);

}  // namespace cronx
