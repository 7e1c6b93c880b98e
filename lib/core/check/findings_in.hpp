#pragma once

#include <string_view>
#include <vector>

#include <cronx/check.hpp>

namespace cronx {

enum class CheckDepth {
  /// What a preview must mention: errors, and whatever makes its times differ from what is written.
  preview,
  everything,
};

/// The findings for `text`, which `crontab` was read from with the same options, by line.
std::vector<Finding> findings_in(std::string_view text, const Crontab& crontab,
                                 const CheckOptions& options, CheckDepth depth);

/// The same for a valid expression.
std::vector<Finding> findings_in(std::string_view expression, const Schedule& schedule,
                                 const CheckOptions& options, CheckDepth depth);

}  // namespace cronx
