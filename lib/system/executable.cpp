#include "system/executable.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "core/os/descriptor.hpp"
#include "core/text/text.hpp"
#include "render/failure.hpp"

namespace cronx::sys {
namespace {

/// What execve would say of the file itself: 0, or an errno.
int execute_error(const std::string& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) return errno;
  if (S_ISDIR(facts.st_mode)) return EISDIR;
  return S_ISREG(facts.st_mode) && faccessat(AT_FDCWD, path.c_str(), X_OK, AT_EACCESS) == 0
             ? 0
             : EACCES;
}

std::string seen_from(const std::string& directory, const std::string& path) {
  return std::filesystem::path{directory} / path;
}

/// The paths that a search for `name` tries. `search_path` is the value of PATH, or null.
std::vector<std::string> candidates_for(const std::string& name, const char* search_path) {
  if (name.empty() || name.contains('/')) return {name};
  std::vector<std::string> paths;
  for (const std::string_view folder :
       split(search_path != nullptr ? search_path : "/bin:/usr/bin", ':'))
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
           fmt::format("its interpreter \"{}\": {}{}", printable(interpreter),
                       std::generic_category().message(error), hint),
           exit_cannot_execute);
  }
}

}  // namespace

std::string file_to_execute(const Program& program) {
  const std::string& name = program.words.front();
  const auto search_path = program.variables.find("PATH");
  if (search_path == program.variables.end() || name.contains('/')) return name;
  const std::vector<std::string> paths = candidates_for(name, search_path->second.c_str());
  const auto found = std::ranges::find_if(paths, [&](const std::string& path) {
    return execute_error(seen_from(program.directory, path)) == 0;
  });
  return found != paths.end() ? *found : paths.front();
}

std::error_code directory_error(const std::string& path) {
  // The last part makes the kernel check that it is a folder, and that it may be entered.
  if (faccessat(AT_FDCWD, (path + "/.").c_str(), F_OK, AT_EACCESS) == 0) return {};
  return {errno, std::generic_category()};
}

void require_executable(const std::string& name, const std::string& directory) {
  int worst = ENOENT;
  for (const std::string& candidate : candidates_for(name, std::getenv("PATH"))) {
    const std::string path = seen_from(directory, candidate);
    const int error = execute_error(path);
    if (error == 0) return require_interpreter(name, path);
    // A folder of PATH that cannot be searched says nothing about the command.
    if (error != ENOENT && (candidate == name || access(path.c_str(), F_OK) == 0)) worst = error;
  }
  if (worst != ENOENT) refuse(name, std::generic_category().message(worst), exit_cannot_execute);
  if (name.find_first_of(" |;&<>") != std::string::npos) {
    refuse(name,
           "command not found\nNo shell reads what follows --. For a shell command, use: -- sh -c "
           "'...'",
           exit_not_found);
  }
  refuse(name, "command not found", exit_not_found);
}

}  // namespace cronx::sys
