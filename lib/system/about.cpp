#include "system/about.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "core/zone/built_in.hpp"
#include "core/zone/database.hpp"
#include "system/net/tls.hpp"
#include "system/static_program.hpp"

namespace cronx::sys {

std::string describe_build() {
  const auto installed = installed_zones_version();
  const std::string zones =
      installed
          ? fmt::format("the system's, tzdata {} in {} (built in: {})", printable(*installed),
                        database_path(""), built_in_zones_version())
          : fmt::format("built in, tzdata {} (the system has none)", built_in_zones_version());
  return fmt::format(
      "zones: {}\n"
      "stores: a directory, Redis or Valkey\n"
      "TLS: {}\n"
      "linking: {}\n",
      zones, tls_library_version(), is_static_program() ? "static" : "dynamic");
}

}  // namespace cronx::sys
