#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace cronx {

/// A scheduler's way of reading an expression. `cron` is a superset of Debian's cron.
enum class Dialect { cron, vixie, node_cron, kubernetes, github, spring, quartz, aws, supercronic };

/// In the order of `Dialect`.
inline constexpr std::array<std::string_view, 9> dialect_names{
    "cron", "vixie", "node-cron", "kubernetes", "github", "spring", "quartz", "aws", "supercronic"};

std::string_view name_of(Dialect dialect);
std::optional<Dialect> dialect_named(std::string_view name);

}  // namespace cronx
