#include "system/static_program.hpp"

#include <nss.h>
#include <sys/auxv.h>

#include <mutex>

namespace cronx::sys {

// The kernel gives the address of the dynamic loader, if it loaded one.
bool is_static_program() { return getauxval(AT_BASE) == 0; }

void keep_to_built_in_name_services() {
  static std::once_flag once;
  if (!is_static_program()) return;
  std::call_once(once, [] {
    __nss_configure_lookup("hosts", "files dns");
    __nss_configure_lookup("passwd", "files");
  });
}

}  // namespace cronx::sys
