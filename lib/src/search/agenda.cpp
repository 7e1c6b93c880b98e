#include <algorithm>

#include <cronx/agenda.hpp>

#include "search/clock_change.hpp"

namespace cronx {

using std::chrono::sys_seconds;

auto Agenda::heap_order() const {
  return [forward = order_ == Order::next](const Entry& a, const Entry& b) {
    return a.time == b.time ? a.index > b.index : (a.time > b.time) == forward;
  };
}

std::optional<sys_seconds> Agenda::following(const Member& member, sys_seconds time) const {
  return order_ == Order::next ? member.schedule->next(time, member.zone)
                               : member.schedule->prev(time, member.zone);
}

void Agenda::add(const Schedule& schedule, const Zone& zone) {
  members_.push_back({&schedule, zone});
  if (const auto time = following(members_.back(), from_)) {
    heap_.push_back({*time, members_.size() - 1});
    std::push_heap(heap_.begin(), heap_.end(), heap_order());
  }
}

std::optional<Agenda::Entry> Agenda::take() {
  if (heap_.empty()) return std::nullopt;
  std::pop_heap(heap_.begin(), heap_.end(), heap_order());
  const Entry entry = heap_.back();
  if (const auto time = following(members_[entry.index], entry.time)) {
    heap_.back().time = *time;
    std::push_heap(heap_.begin(), heap_.end(), heap_order());
  } else {
    heap_.pop_back();
  }
  return entry;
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
