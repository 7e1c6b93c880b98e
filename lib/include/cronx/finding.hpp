#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <cronx/error.hpp>

namespace cronx {

enum class Severity { error, warning, note };

std::string_view name_of(Severity severity);

/// Something wrong or surprising in an expression or a crontab.
struct Finding {
  Severity severity = Severity::error;
  /// One of `finding_codes`.
  std::string_view code = "syntax";
  std::string message{};
  /// Counted from 1.
  std::size_t line = 1;
  /// The bytes that it is about, within that line.
  Span span{};
  /// The line or lines as they were probably meant. Empty when there is no likely reading.
  std::string fix{};
};

}  // namespace cronx
