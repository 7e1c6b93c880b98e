#include "system/linux/spawn.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "core/os/descriptor.hpp"
#include "system/executable.hpp"
#include "system/linux/checked.hpp"

namespace cronx::sys {
namespace {

/// The posix_spawn functions return their error, and do not set errno.
void require_zero(int error) {
  if (error != 0) throw std::system_error{error, std::generic_category()};
}

/// Input is a file and not a pipe, so that nothing has to feed it.
Descriptor file_holding(const std::string& text) {
  Descriptor file{memfd_create("cronx-input", MFD_CLOEXEC)};
  if (!file || pwrite(file.get(), text.data(), text.size(), 0) != std::ssize(text)) {
    throw std::system_error{last_error()};
  }
  return file;
}

class Redirections {
public:
  Redirections() { require_zero(posix_spawn_file_actions_init(&actions_)); }
  Redirections(const Redirections&) = delete;
  Redirections& operator=(const Redirections&) = delete;
  ~Redirections() { posix_spawn_file_actions_destroy(&actions_); }

  const posix_spawn_file_actions_t* set(int in, int out, int err, const std::string& directory) {
    if (!directory.empty())
      require_zero(posix_spawn_file_actions_addchdir_np(&actions_, directory.c_str()));
    require_zero(posix_spawn_file_actions_adddup2(&actions_, in, STDIN_FILENO));
    if (out >= 0) require_zero(posix_spawn_file_actions_adddup2(&actions_, out, STDOUT_FILENO));
    if (err >= 0) require_zero(posix_spawn_file_actions_adddup2(&actions_, err, STDERR_FILENO));
    require_zero(posix_spawn_file_actions_addclosefrom_np(&actions_, STDERR_FILENO + 1));
    return &actions_;
  }

private:
  posix_spawn_file_actions_t actions_{};
};

posix_spawnattr_t fresh_session() {
  sigset_t none;
  sigemptyset(&none);
  // sigfillset leaves out glibc's own two signals, which would then stay ignored.
  sigset_t all;
  std::memset(&all, 0xff, sizeof all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  return attributes;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> settings;
  for (char** setting = environ; *setting != nullptr; ++setting) {
    const std::string name{*setting, std::strcspn(*setting, "=")};
    if (!variables.contains(name)) settings.emplace_back(*setting);
  }
  for (const auto& [name, value] : variables) settings.push_back(fmt::format("{}={}", name, value));
  return settings;
}

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Descriptor open_null() {
  Descriptor null{open("/dev/null", O_RDWR | O_CLOEXEC)};
  if (null) return null;
  // An empty file that cannot grow reads the same, and keeps nothing that is written to it.
  null = Descriptor{memfd_create("cronx-null", MFD_CLOEXEC | MFD_ALLOW_SEALING)};
  if (!null || fcntl(null.get(), F_ADD_SEALS, F_SEAL_GROW) != 0)
    throw std::system_error{last_error()};
  return null;
}

pid_t spawn_program(const Program& program, int out, int err) {
  static const posix_spawnattr_t attributes = fresh_session();
  const Descriptor input = program.input.empty() ? open_null() : file_holding(program.input);
  const std::vector<std::string> environment = environment_with(program.variables);
  Redirections redirections;
  pid_t pid = 0;
  require_zero(posix_spawnp(&pid, file_to_execute(program).c_str(),
                            redirections.set(input.get(), out, err, program.directory), &attributes,
                            pointers_to(program.words).data(), pointers_to(environment).data()));
  return pid;
}

}  // namespace cronx::sys
