#include "support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>
#include <thread>
#include <utility>

namespace cronx::test {
namespace {

[[noreturn]] void throw_errno(const char* what) {
  throw std::system_error(errno, std::generic_category(), what);
}

/// A pipe that already holds all of `input`, so that nothing has to feed it.
int filled_pipe(const std::string& input) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) throw_errno("pipe");
  fcntl(ends[1], F_SETPIPE_SZ, static_cast<int>(input.size()));
  if (write(ends[1], input.data(), input.size()) != std::ssize(input)) throw_errno("write");
  close(ends[1]);
  fcntl(ends[0], F_SETFL, 0);
  return ends[0];
}

int open_capture(const std::string& path) {
  return open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
}

[[noreturn]] void become(std::vector<std::string> command, Launch launch) {
  setenv("TZ", "UTC", 1);
  for (std::string& setting : launch.environment) {
    if (contains(setting, "=")) {
      putenv(setting.data());
    } else {
      unsetenv(setting.c_str());
    }
  }
  if (launch.prepare) launch.prepare();
  command.insert_range(command.begin(), launch.wrapper);
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  if (launch.directory.empty() || chdir(launch.directory.c_str()) == 0)
    execvp(argv[0], argv.data());
  _exit(127);
}

}  // namespace

TempDir::TempDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "cronx-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw_errno("mkdtemp");
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::write(std::string_view name, std::string_view content) const {
  std::ofstream{path_ / name, std::ios::binary} << content;
  return path_ / name;
}

std::string TempDir::read(std::string_view name) const {
  std::ostringstream content;
  content << std::ifstream{path_ / name, std::ios::binary}.rdbuf();
  return content.str();
}

Process::Process(const std::vector<std::string>& command, const Launch& launch) {
  const int input =
      launch.input ? filled_pipe(*launch.input) : open("/dev/null", O_RDONLY | O_CLOEXEC);
  pid_ = fork();
  if (pid_ < 0) throw_errno("fork");
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // A test that is killed leaves nothing running.
    dup2(input, STDIN_FILENO);
    dup2(launch.out >= 0 ? launch.out : open_capture(files_ / "out"), STDOUT_FILENO);
    dup2(launch.err >= 0 ? launch.err : open_capture(files_ / "err"), STDERR_FILENO);
    become(command, launch);
  }
  close(input);
}

Process::~Process() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::signal(int number) const {
  if (pid_ == 0 || kill(pid_, number) != 0) throw_errno("kill");
}

void Process::freeze() const {
  signal(SIGSTOP);
  siginfo_t facts{};
  waitid(P_PID, pid_, &facts, WSTOPPED);
}

Result Process::wait() {
  int status = 0;
  if (pid_ == 0 || waitpid(std::exchange(pid_, 0), &status, 0) < 0) throw_errno("waitpid");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out(), err()};
}

std::string cronx_path() {
  const char* const chosen = std::getenv("CRONX_TEST_PROGRAM");
  return chosen != nullptr ? chosen : CRONX_PROGRAM;
}

bool is_dynamic(const std::string& program) { return Process{{"ldd", program}}.wait().status == 0; }

std::vector<std::string> cronx_command(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), cronx_path());
  return arguments;
}

Result cronx(std::vector<std::string> arguments, const Launch& launch) {
  return Process{cronx_command(std::move(arguments)), launch}.wait();
}

void wait_until(const std::function<bool()>& condition) {
  // This is no limit on speed. It only turns a hang into a failure that names its test.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{3};
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error{"what the test waits for has not happened"};
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
}

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string{text}};
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace cronx::test
