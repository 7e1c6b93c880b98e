#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace cronx {

/// A scheduler's way of reading an expression. `cron` is a superset of Debian's cron.
///
///     cronx::name_of(cronx::Dialect::node_cron);  // "node-cron"
///     if (const auto dialect = cronx::dialect_named("Quartz")) {
///       const auto mondays = cronx::Schedule::parse("0 0 12 ? * 2", {.dialect = *dialect});
///     }
enum class Dialect {
  cron,
  vixie,
  node_cron,
  kubernetes,
  github,
  spring,
  quartz,
  aws,
  supercronic,
  cronie,
  busybox,
  cloudflare,
  vercel,
  azure,
  jenkins,
  npm_cron,
  croniter,
  pg_cron,
  systemd
};

inline constexpr std::array all_dialects{
    Dialect::cron,        Dialect::vixie,   Dialect::node_cron, Dialect::kubernetes,
    Dialect::github,      Dialect::spring,  Dialect::quartz,    Dialect::aws,
    Dialect::supercronic, Dialect::cronie,  Dialect::busybox,   Dialect::cloudflare,
    Dialect::vercel,      Dialect::azure,   Dialect::jenkins,   Dialect::npm_cron,
    Dialect::croniter,    Dialect::pg_cron, Dialect::systemd};

[[nodiscard]] constexpr std::string_view name_of(Dialect dialect) {
  switch (dialect) {
    case Dialect::cron: return "cron";
    case Dialect::vixie: return "vixie";
    case Dialect::node_cron: return "node-cron";
    case Dialect::kubernetes: return "kubernetes";
    case Dialect::github: return "github";
    case Dialect::spring: return "spring";
    case Dialect::quartz: return "quartz";
    case Dialect::aws: return "aws";
    case Dialect::supercronic: return "supercronic";
    case Dialect::cronie: return "cronie";
    case Dialect::busybox: return "busybox";
    case Dialect::cloudflare: return "cloudflare";
    case Dialect::vercel: return "vercel";
    case Dialect::azure: return "azure";
    case Dialect::jenkins: return "jenkins";
    case Dialect::npm_cron: return "npm-cron";
    case Dialect::croniter: return "croniter";
    case Dialect::pg_cron: return "pg_cron";
    case Dialect::systemd: return "systemd";
  }
  return {};
}

/// `name` may be in any letter case.
[[nodiscard]] std::optional<Dialect> dialect_named(std::string_view name);

/// The names of `all_dialects`, for a list of choices.
inline constexpr auto dialect_names = [] {
  std::array<std::string_view, all_dialects.size()> names;
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = name_of(all_dialects[i]);
  return names;
}();

}  // namespace cronx
