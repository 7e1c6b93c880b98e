#pragma once

// The whole library.

#include <cronx/agenda.hpp>
#include <cronx/calendar.hpp>
#include <cronx/check.hpp>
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
