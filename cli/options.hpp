#pragma once

// The options that several commands share, and their checked values.

#include <chrono>
#include <optional>

#include <cronx/schedule.hpp>

#include "arguments.hpp"
#include "render/style.hpp"
#include "scan/input.hpp"

namespace cronx::cli {

inline constexpr Option file_option{"file", "FILE", "Read a crontab; - is standard input", 'f'};
inline constexpr Option system_option{"system", "",
                                      "The crontab has a user column, as /etc/crontab does"};
inline constexpr Option dialect_option{"dialect", "DIALECT",
                                       "Read expressions as another scheduler does"};
inline constexpr Option name_option{"name", "NAME", "The job's name, which seeds H and ~"};
inline constexpr Option zone_option{"tz", "ZONE",
                                    "An IANA name, UTC or +05:30 (default: the system's)"};
inline constexpr Option dst_gap_option{"dst-gap", "run|skip",
                                       "A fixed time that the clock jumps over"};
inline constexpr Option dst_repeat_option{"dst-repeat", "first|last|both",
                                          "A fixed time that the clock shows twice"};
inline constexpr Option json_option{"json", "", "Print one JSON object a line"};
inline constexpr Option color_option{"color", "auto|always|never", "When to use colour"};
inline constexpr Option help_option{"help", "", "Show this help", 'h'};

/// --file, --system, --dialect and --name.
OptionGroup input_options();
/// --tz, --dst-gap and --dst-repeat.
OptionGroup zone_options();

/// --dialect, --name, --dst-gap, --dst-repeat and --tz. Throws ParseError for an unknown zone.
ReadSettings read_settings(const Arguments& arguments);
/// Follows --color, then NO_COLOR, TERM and whether `descriptor` is a terminal.
Style style_for(int descriptor, const Arguments& arguments);
/// --tz.
std::optional<Zone> given_zone(const Arguments& arguments);

std::chrono::sys_seconds current_time();

}  // namespace cronx::cli
