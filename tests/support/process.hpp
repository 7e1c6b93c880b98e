#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cronx::test {

/// A folder that is removed, with all that it holds, when this goes out of scope.
class TempDir {
public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ / name; }
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view content) const;
  /// Empty if there is no such file.
  std::string read(std::string_view name) const;

private:
  std::filesystem::path path_;
};

struct Launch {
  /// Sent through a pipe. Without it, standard input is /dev/null.
  std::optional<std::string> input{};
  /// `NAME=value` to set, `NAME` to unset. TZ is UTC unless it is named here.
  std::vector<std::string> environment{};
  std::string directory{};
  /// Descriptors to use in place of the captured standard output and error.
  int out = -1;
  int err = -1;
  /// A command, such as `prlimit --nofile=64`, that is given the real one to execute.
  std::vector<std::string> wrapper{};
  /// Is called in the child, before it executes anything.
  std::function<void()> prepare{};
};

struct Result {
  /// 128 + n after signal n.
  int status;
  std::string out;
  std::string err;
};

/// A child with its output captured. It is killed if it is still alive when this goes out of scope.
class Process {
public:
  explicit Process(const std::vector<std::string>& command, const Launch& launch = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  void signal(int number) const;
  /// Returns when it has stopped. SIGCONT lets it go on.
  void freeze() const;
  /// What it has written so far.
  std::string out() const { return files_.read("out"); }
  std::string err() const { return files_.read("err"); }
  Result wait();

private:
  TempDir files_;
  pid_t pid_ = 0;
};

/// The built program, or another build of it that CRONX_TEST_PROGRAM names.
std::string cronx_path();
/// Whether the program at this path loads shared libraries.
bool is_dynamic(const std::string& program);
/// cronx_path(), followed by `arguments`.
std::vector<std::string> cronx_command(std::vector<std::string> arguments);
/// Runs the built program to its end.
Result cronx(std::vector<std::string> arguments, const Launch& launch = {});

/// Returns when `condition` holds. It throws if that takes minutes.
void wait_until(const std::function<bool()>& condition);

std::vector<std::string> lines_of(std::string_view text);
bool contains(std::string_view text, std::string_view part);

}  // namespace cronx::test
