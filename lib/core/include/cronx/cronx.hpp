#pragma once

// The whole library, except for <cronx/fmt.hpp>, which needs fmt's headers.
//
//     const auto schedule = cronx::Schedule::parse("0 9 * * MON-FRI");
//     const auto zone = cronx::Zone::named("Europe/Berlin");
//     std::println("{}", cronx::explain(schedule));
//     if (const auto time = schedule.next(std::chrono::system_clock::now(), zone)) {
//       std::println("next at {}", cronx::format_time(*time, zone));
//     }

#include <cronx/agenda.hpp>
#include <cronx/calendar.hpp>
#include <cronx/check.hpp>
#include <cronx/clock.hpp>
#include <cronx/convert.hpp>
#include <cronx/crontab.hpp>
#include <cronx/difference.hpp>
#include <cronx/dispatcher.hpp>
#include <cronx/english.hpp>
#include <cronx/schedule.hpp>
#include <cronx/scheduler.hpp>
#include <cronx/spelling.hpp>
#include <cronx/time.hpp>
#include <cronx/zone.hpp>
