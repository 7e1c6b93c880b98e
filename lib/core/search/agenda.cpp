#include <algorithm>

#include <cronx/agenda.hpp>

#include "core/search/clock_change.hpp"

namespace cronx {

namespace {

using std::chrono::sys_seconds;

/// Orders the heap so that the entry to take first is on top.
struct TakenLater {
  Agenda::Order order;

  bool operator()(const Agenda::Entry& a, const Agenda::Entry& b) const {
    if (a.time == b.time) return a.index > b.index;
    return order == Agenda::Order::next ? a.time > b.time : a.time < b.time;
  }
};

}  // namespace

void Agenda::add(const Schedule& schedule, const Zone& zone) {
  members_.push_back({schedule, zone});
  push_following(members_.size() - 1, from_);
}

std::optional<Agenda::Entry> Agenda::take() {
  if (heap_.empty()) return std::nullopt;
  const sys_seconds time = heap_.front().time;
  const std::size_t index = heap_.front().index;
  std::pop_heap(heap_.begin(), heap_.end(), TakenLater{order_});
  heap_.pop_back();
  push_following(index, time);
  return Entry{time, index};
}

/// Adds to the heap the time of member `index` that follows `time`, if there is one.
void Agenda::push_following(std::size_t index, sys_seconds time) {
  const auto& [schedule, zone] = members_[index];
  // A search never returns its starting time, so that can stand for "none".
  const sys_seconds following = order_ == Order::next ? schedule.next(time, zone).value_or(time)
                                                      : schedule.prev(time, zone).value_or(time);
  if (following == time) return;
  heap_.emplace_back(following, index);
  if (heap_.size() > 1) std::push_heap(heap_.begin(), heap_.end(), TakenLater{order_});
}

DstEffect dst_effect(const Schedule& schedule, sys_seconds time, const Zone& zone) {
  if (schedule.kind() != Schedule::Kind::fields) return DstEffect::none;
  const ZonePeriod period = schedule.own_zone().value_or(zone).period_at(time);
  if (time == period.begin && fires_at_jump(schedule.fields(), schedule.dst_rule(), period))
    return DstEffect::moved;
  if (time < period.begin - period.jump_at_begin) return DstEffect::second_pass;
  if (time >= period.end + period.jump_at_end) return DstEffect::first_pass;
  return DstEffect::none;
}

}  // namespace cronx
