#pragma once

// Findings for the tools that review code.

#include <span>
#include <string>
#include <string_view>

#include <cronx/finding.hpp>

namespace cronx {

struct FileFinding {
  std::string file;
  Finding finding;
};

/// A workflow command of GitHub Actions, on one line.
[[nodiscard]] std::string github_annotation(const FileFinding& found);

/// A whole log in SARIF 2.1.0, on one line. `version` is cronx's.
[[nodiscard]] std::string sarif_log(std::span<const FileFinding> findings,
                                    std::string_view version);

}  // namespace cronx
