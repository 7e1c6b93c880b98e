#pragma once

// Text to documents. None of these throws for bad text: the result has the error.

#include <string_view>

#include "scan/formats/node.hpp"

namespace cronx::scan {

[[nodiscard]] Documents parse_yaml(std::string_view text);
/// It takes comments and a comma after the last member, as JSONC does.
[[nodiscard]] Documents parse_json(std::string_view text);
[[nodiscard]] Documents parse_toml(std::string_view text);

/// Terraform. A block is a map whose key is its type and labels, as in `resource TYPE NAME`.
[[nodiscard]] Documents parse_hcl(std::string_view text);

/// For a template that makes YAML and is not YAML itself, as Helm's are. It goes by indentation
/// alone, and has every branch of a condition, so a key can come twice.
[[nodiscard]] Documents parse_yaml_template(std::string_view text);

}  // namespace cronx::scan
