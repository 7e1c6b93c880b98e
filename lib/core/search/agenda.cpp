#include <algorithm>
#include <utility>

#include <cronx/agenda.hpp>

#include "core/search/clock_change.hpp"

namespace cronx {

using std::chrono::sys_seconds;

auto Agenda::heap_order() const {
  return [forward = order_ == Order::next](const Entry& a, const Entry& b) {
    return a.time == b.time ? a.index > b.index : (a.time > b.time) == forward;
  };
}

void Agenda::add(const Schedule& schedule, const Zone& zone) {
  members_.push_back({&schedule, zone});
  heap_.push_back({from_, members_.size() - 1});
  advance_last();
}

std::optional<Agenda::Entry> Agenda::take() {
  if (heap_.empty()) return std::nullopt;
  std::pop_heap(heap_.begin(), heap_.end(), heap_order());
  const sys_seconds time = heap_.back().time;
  const std::size_t index = heap_.back().index;
  advance_last();
  return Entry{time, index};
}

void Agenda::advance_last() {
  Entry& entry = heap_.back();
  const auto& [schedule, zone] = members_[entry.index];
  const sys_seconds following = order_ == Order::next
                                    ? schedule->next(entry.time, zone).value_or(entry.time)
                                    : schedule->prev(entry.time, zone).value_or(entry.time);
  if (std::exchange(entry.time, following) == following) return heap_.pop_back();
  if (heap_.size() > 1) std::push_heap(heap_.begin(), heap_.end(), heap_order());
}

DstEffect dst_effect(const Schedule& schedule, sys_seconds time, const Zone& zone) {
  if (schedule.kind() != Schedule::Kind::fields) return DstEffect::none;
  const ZonePeriod period = schedule.zone_or(zone).period_at(time);
  if (time == period.begin && fires_at_jump(schedule.fields(), schedule.dst_rule(), period))
    return DstEffect::moved;
  if (time < period.begin - period.jump_at_begin) return DstEffect::second_pass;
  return time >= period.end + period.jump_at_end ? DstEffect::first_pass : DstEffect::none;
}

}  // namespace cronx
