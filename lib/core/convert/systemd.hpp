#pragma once

#include "core/syntax/writer.hpp"

namespace cronx {

/// A timer skips a time that the clock jumps over. It fires once for a repeated time, usually at
/// the first pass.
inline constexpr DstRule systemd_dst_rule{DstGap::skip, DstRepeat::first};

/// A calendar event of systemd.time(7), such as `Mon..Fri *-*-* 09:30:00`. `fields` must be
/// simplified.
Written write_calendar_event(const Fields& fields);

}  // namespace cronx
