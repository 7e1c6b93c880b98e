#pragma once

#include "core/syntax/writer.hpp"

namespace cronx {

/// A calendar event of systemd.time(7), such as `Mon..Fri *-*-* 09:30:00`. `fields` must be
/// simplified.
Written write_calendar_event(const Fields& fields);

}  // namespace cronx
