#pragma once

#include <chrono>
#include <cstddef>
#include <vector>

namespace cronx::store {

/// A set of times that takes bounded room, yet never loses a member: when it is full it takes in
/// the gap between two neighbours. Unlike a high-water mark, a time far from the rest covers
/// nothing else.
class TimeSet {
public:
  static constexpr std::size_t max_spans = 64;

  struct Span {
    std::chrono::sys_seconds first;
    std::chrono::sys_seconds last;
    bool operator==(const Span&) const = default;
  };

  /// `now` says which gaps are past, and so are the first to be given up.
  void insert(Span span, std::chrono::sys_seconds now);
  bool intersects(Span span) const;
  bool includes(const TimeSet& other) const;

  const std::vector<Span>& spans() const { return spans_; }
  /// For reading spans() back. False if `span` cannot be the next one.
  bool append(Span span);

  bool operator==(const TimeSet&) const = default;

private:
  void close_gap_after(std::size_t index);
  std::size_t least_needed_gap(std::chrono::sys_seconds now) const;

  std::vector<Span> spans_;  // In order, and apart.
};

}  // namespace cronx::store
