#pragma once

// Lets the fmt library format a Schedule and a Zone, as std::format does without this header.
// <cronx/cronx.hpp> leaves it out, so that only programs which use fmt need fmt's headers.
//
//     fmt::print("{} in {}\n", schedule, zone);  // 0 9 * * 1-5 in Asia/Kolkata

#include <fmt/format.h>

#include <cronx/schedule.hpp>
#include <cronx/zone.hpp>

template <>
struct fmt::formatter<cronx::Schedule> : fmt::formatter<fmt::string_view> {
  template <typename Context>
  auto format(const cronx::Schedule& schedule, Context& context) const {
    return fmt::formatter<fmt::string_view>::format(cronx::to_string(schedule), context);
  }
};

template <>
struct fmt::formatter<cronx::Zone> : fmt::formatter<fmt::string_view> {
  template <typename Context>
  auto format(const cronx::Zone& zone, Context& context) const {
    return fmt::formatter<fmt::string_view>::format(zone.name(), context);
  }
};
