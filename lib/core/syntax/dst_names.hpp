#pragma once

// The words for the daylight-saving options. Flags take them, and stored records hold them.

#include <cronx/schedule.hpp>

#include "core/text/name_table.hpp"

namespace cronx {

inline constexpr auto dst_gap_names =
    name_table<DstGap>({{DstGap::run, "run"}, {DstGap::skip, "skip"}});
inline constexpr auto dst_repeat_names = name_table<DstRepeat>(
    {{DstRepeat::first, "first"}, {DstRepeat::last, "last"}, {DstRepeat::both, "both"}});

}  // namespace cronx
