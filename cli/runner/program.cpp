#include "runner/program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "core/os/descriptor.hpp"
#include "core/text/text.hpp"
#include "runner/system.hpp"
#include "store/store.hpp"

namespace cronx::cli {
namespace {

void require_zero(int error) {
  if (error != 0) throw std::system_error{error, std::generic_category()};
}

/// A file rather than a pipe, so that nothing has to feed it.
Descriptor file_holding(const std::string& text) {
  Descriptor file{memfd_create("cronx-input", MFD_CLOEXEC)};
  if (!file || pwrite(file.get(), text.data(), text.size(), 0) != std::ssize(text))
    require_zero(errno);
  return file;
}

class Redirections {
public:
  Redirections() { require_zero(posix_spawn_file_actions_init(&actions_)); }
  Redirections(const Redirections&) = delete;
  Redirections& operator=(const Redirections&) = delete;
  ~Redirections() { posix_spawn_file_actions_destroy(&actions_); }

  const posix_spawn_file_actions_t* set(int in, int out, int err) {
    require_zero(in >= 0 ? posix_spawn_file_actions_adddup2(&actions_, in, STDIN_FILENO)
                         : posix_spawn_file_actions_addopen(&actions_, STDIN_FILENO, "/dev/null",
                                                            O_RDONLY, 0));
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
  sigset_t all;
  std::memset(&all, 0xff,
              sizeof all);  // sigfillset leaves out glibc's own two, which would stay ignored.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  return attributes;
}

/// The store's address is left out, because it may hold a password.
std::vector<std::string> environment_with(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> settings;
  for (char** setting = environ; *setting != nullptr; ++setting) {
    const std::string name{*setting, std::strcspn(*setting, "=")};
    if (name != store_variable && !variables.contains(name)) settings.emplace_back(*setting);
  }
  for (const auto& [name, value] : variables) {
    if (name != store_variable) settings.push_back(fmt::format("{}={}", name, value));
  }
  return settings;
}

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// What execve would say of the file itself: 0, or an errno.
int execute_error(const std::string& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) return errno;
  if (S_ISDIR(facts.st_mode)) return EISDIR;
  return S_ISREG(facts.st_mode) && faccessat(AT_FDCWD, path.c_str(), X_OK, AT_EACCESS) == 0
             ? 0
             : EACCES;
}

/// The paths that posix_spawnp tries.
std::vector<std::string> candidates_for(const std::string& name) {
  if (name.empty() || name.find('/') != std::string::npos) return {name};
  const char* variable = std::getenv("PATH");
  const std::string_view search_path = variable != nullptr ? variable : "/bin:/usr/bin";
  std::vector<std::string> paths;
  for (const std::string_view folder : split(search_path, ':'))
    paths.push_back(fmt::format("{}/{}", folder.empty() ? "." : folder, name));
  return paths;
}

[[noreturn]] void refuse(const std::string& name, std::string_view cause, int status) {
  throw Failure{fmt::format("cannot run \"{}\": {}", printable(name), cause), status};
}

/// Files that are not text are left to the kernel, which can be taught any format.
void require_interpreter(const std::string& name, const std::string& path) {
  const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  std::array<char, 256> buffer{};
  const ssize_t count = ::read(file.get(), buffer.data(), buffer.size());
  if (count < 0) return;
  std::string_view head{buffer.data(), static_cast<std::size_t>(count)};
  if (head.find('\0') != std::string_view::npos) return;
  if (!head.starts_with("#!"))
    refuse(name, "it has no #! line; begin it with #!/bin/sh", exit_cannot_execute);

  head.remove_prefix(std::min(head.find_first_not_of(" \t", 2), head.size()));
  const std::string interpreter{head.substr(0, head.find_first_of(" \t\n"))};
  if (const int error = execute_error(interpreter)) {
    const char* hint = interpreter.ends_with('\r') ? "; the script has Windows line endings" : "";
    refuse(name,
           fmt::format("its interpreter \"{}\": {}{}", printable(interpreter), error_text(error),
                       hint),
           exit_cannot_execute);
  }
}

}  // namespace

pid_t spawn(const Program& program) {
  static const posix_spawnattr_t attributes = fresh_session();
  const Descriptor input = program.input.empty() ? Descriptor{} : file_holding(program.input);
  const std::vector<std::string> environment = environment_with(program.variables);
  Redirections redirections;
  pid_t pid = 0;
  require_zero(posix_spawnp(&pid, program.words.front().c_str(),
                            redirections.set(input.get(), program.out, program.err), &attributes,
                            pointers_to(program.words).data(), pointers_to(environment).data()));
  return pid;
}

void require_executable(const std::string& name) {
  int worst = ENOENT;
  for (const std::string& path : candidates_for(name)) {
    const int error = execute_error(path);
    if (error == 0) return require_interpreter(name, path);
    // A folder of PATH that cannot be searched says nothing about the command.
    if (error != ENOENT && (path == name || access(path.c_str(), F_OK) == 0)) worst = error;
  }
  if (worst != ENOENT) refuse(name, error_text(worst), exit_cannot_execute);
  if (name.find_first_of(" |;&<>") != std::string::npos) {
    refuse(name,
           "command not found\nNo shell reads what follows --. For a shell command, use: -- sh -c "
           "'...'",
           exit_not_found);
  }
  refuse(name, "command not found", exit_not_found);
}

}  // namespace cronx::cli
