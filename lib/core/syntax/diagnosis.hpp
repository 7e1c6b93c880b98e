#pragma once

#include <functional>
#include <string_view>

#include <cronx/schedule.hpp>

#include "core/syntax/syntax.hpp"

namespace cronx {

/// Says whether it would help to read the text in another dialect, given that it is valid there.
using DialectFilter = std::function<bool(Dialect)>;

/// Puts a fault into words, with a fix that parses if there is a likely one. With no `filter`, it
/// may recommend any dialect that takes the text.
ParseError diagnose(const Fault& fault, std::string_view text, const ParseOptions& options,
                    const DialectFilter& filter = {});

}  // namespace cronx
