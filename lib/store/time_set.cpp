#include "store/time_set.hpp"

#include <algorithm>

namespace cronx::store {

using namespace std::chrono_literals;
using std::chrono::sys_seconds;

void TimeSet::insert(Span span, sys_seconds now) {
  // The spans that overlap or touch the new one become part of it.
  const auto first = std::ranges::lower_bound(spans_, span.first - 1s, {}, &Span::last);
  const auto end = std::ranges::upper_bound(spans_, span.last + 1s, {}, &Span::first);
  if (first != end)
    span = {std::min(span.first, first->first), std::max(span.last, std::prev(end)->last)};
  spans_.insert(spans_.erase(first, end), span);
  if (spans_.size() > max_spans) close_gap_after(least_needed_gap(now));
}

bool TimeSet::includes(const TimeSet& other) const {
  return std::ranges::all_of(other.spans_, [&](const Span& span) {
    const auto found = std::ranges::lower_bound(spans_, span.last, {}, &Span::last);
    return found != spans_.end() && found->first <= span.first;
  });
}

bool TimeSet::intersects(Span span) const {
  const auto found = std::ranges::lower_bound(spans_, span.first, {}, &Span::last);
  return found != spans_.end() && found->first <= span.last;
}

bool TimeSet::append(Span span) {
  if (span.last < span.first || spans_.size() == max_spans) return false;
  if (!spans_.empty() && span.first <= spans_.back().last) return false;
  spans_.push_back(span);
  return true;
}

void TimeSet::close_gap_after(std::size_t index) {
  spans_[index].last = spans_[index + 1].last;
  spans_.erase(spans_.begin() + static_cast<std::ptrdiff_t>(index) + 1);
}

/// The oldest gap if it is past. Otherwise the narrowest, which keeps open the wide one between
/// runners that are on time and a runner that is ahead.
std::size_t TimeSet::least_needed_gap(sys_seconds now) const {
  if (spans_[1].first < now - 1min) return 0;
  const auto width = [&](std::size_t index) {
    return spans_[index + 1].first - spans_[index].last;
  };
  std::size_t narrowest = 0;
  for (std::size_t index = 1; index + 1 < spans_.size(); ++index) {
    if (width(index) < width(narrowest)) narrowest = index;
  }
  return narrowest;
}

}  // namespace cronx::store
