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
    /// Which schedule fires, counting the calls of add() from 0. Entries with the same time come in
    /// this order.
    std::size_t index;
  };

  /// Lists the times strictly after `from`, or with `Order::prev` those strictly before it.
  Agenda(std::chrono::sys_seconds from, Order order) : from_(from), order_(order) {}
  template <typename Duration>
  Agenda(std::chrono::sys_time<Duration> from, Order order)
      : Agenda(order == Order::next ? detail::floor_to_second(from) : detail::ceil_to_second(from),
               order) {}

  /// Keeps a copy of `schedule`.
  void add(const Schedule& schedule, const Zone& zone);
  /// Removes and returns the nearest entry. It is empty once every schedule has run out.
  [[nodiscard]] std::optional<Entry> take();

private:
  struct Member {
    Schedule schedule;
    Zone zone;
  };

  void push_following(std::size_t index, std::chrono::sys_seconds time);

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
[[nodiscard]] DstEffect dst_effect(const Schedule& schedule, std::chrono::sys_seconds time,
                                   const Zone& zone);

}  // namespace cronx
