#pragma once

// What the examples that are not whole programs take for granted.

#include <cassert>
#include <chrono>
#include <iostream>
#include <print>
#include <ranges>
#include <string>

#include <cronx/cronx.hpp>

using namespace std::chrono_literals;

extern const cronx::Schedule schedule;
extern const cronx::Zone zone;
extern const std::string text;

void show(const auto&...) {}
void send_report();
bool queue_is_empty();
