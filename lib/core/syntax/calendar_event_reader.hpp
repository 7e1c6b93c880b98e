#pragma once

// Reads a calendar event of systemd.time(7), the value of a timer's `OnCalendar=`.

#include <array>
#include <cstddef>
#include <optional>

#include "core/syntax/expression_reader.hpp"
#include "core/syntax/field_reader.hpp"

namespace cronx {

/// What an event says besides its fields.
struct CalendarEvent {
  std::optional<Zone> zone{};
  bool is_fixed_time = true;
};

/// Reads the rest of the text into `context.fields`. If it returns nothing, it has set
/// `context.fault`.
[[nodiscard]] std::optional<CalendarEvent> read_calendar_event(FieldContext& context,
                                                               std::size_t begin);

/// The words that stand for a whole event. systemd keeps the misspelled one for old timers.
inline constexpr auto event_words =
    std::to_array<NamedExpression>({{"minutely", "* * * * *"},
                                    {"hourly", "0 * * * *"},
                                    {"daily", "0 0 * * *"},
                                    {"weekly", "0 0 * * 1"},
                                    {"monthly", "0 0 1 * *"},
                                    {"quarterly", "0 0 1 */3 *"},
                                    {"semiannually", "0 0 1 1,7 *"},
                                    {"semi-annually", "0 0 1 1,7 *"},
                                    {"biannually", "0 0 1 1,7 *"},
                                    {"bi-annually", "0 0 1 1,7 *"},
                                    {"yearly", "0 0 1 1 *"},
                                    {"annually", "0 0 1 1 *"},
                                    {"anually", "0 0 1 1 *"}});

/// systemd takes days up to the 28th from the end in a list's least member, and allows three fewer
/// in each member after that.
constexpr int farthest_from_end(int earlier_members) { return 28 - 3 * earlier_members; }

}  // namespace cronx
