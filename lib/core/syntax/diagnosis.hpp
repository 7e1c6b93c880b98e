#pragma once

#include <string_view>

#include <cronx/schedule.hpp>

#include "core/syntax/syntax.hpp"

namespace cronx {

/// Puts a fault into words, with a fix that parses if there is a likely one.
ParseError diagnose(const Fault& fault, std::string_view text, const ParseOptions& options);

}  // namespace cronx
