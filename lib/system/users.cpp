#include "system/users.hpp"

#include <pwd.h>
#include <unistd.h>

#include <mutex>

#include "system/static_program.hpp"

namespace cronx::sys {

std::optional<uid_t> user_id(const std::string& name) {
  // This holds even in an image that has no /etc/passwd.
  if (name == "root") return 0;
  keep_to_built_in_name_services();
  // The answer is in a buffer that all threads share.
  static std::mutex mutex;
  const std::scoped_lock lock{mutex};
  const passwd* const account = getpwnam(name.c_str());
  return account != nullptr ? std::optional{account->pw_uid} : std::nullopt;
}

bool is_current_user(const std::string& name) { return user_id(name) == geteuid(); }

}  // namespace cronx::sys
