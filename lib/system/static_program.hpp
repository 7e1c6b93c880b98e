#pragma once

// A static program carries its own C library, and so must not load the machine's modules, which
// were built for another.

namespace cronx::sys {

[[nodiscard]] bool is_static_program();

/// Call this before looking up a host or a user. In a static program it limits the search to
/// /etc/hosts, DNS and /etc/passwd, whatever /etc/nsswitch.conf names.
void keep_to_built_in_name_services();

}  // namespace cronx::sys
