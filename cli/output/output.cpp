#include "output/output.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "options.hpp"

namespace cronx::cli {
namespace {

/// False, with errno set, if it failed.
bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd wanted{descriptor, POLLOUT, 0};
      poll(&wanted, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

}  // namespace

Output::Output(const Arguments& arguments)
    : terminal_(isatty(STDOUT_FILENO) != 0), style_(style_for(STDOUT_FILENO, arguments)) {}

void Output::line(std::string_view text) {
  pending_ += text;
  end_line();
}

void Output::end_line() {
  constexpr std::size_t block = 1 << 16;
  pending_ += '\n';
  if (pending_.size() >= block) flush();
}

void Output::flush() {
  print(pending_);
  pending_.clear();
}

void print(std::string_view text) {
  if (write_all(STDOUT_FILENO, text)) return;
  // EPIPE is seen only if the parent process ignored SIGPIPE. The status is the same either way.
  if (errno == EPIPE) _exit(128 + SIGPIPE);
  throw Failure{fmt::format("cannot write the output: {}", std::strerror(errno))};
}

void print_to_error(std::string_view text) { write_all(STDERR_FILENO, text); }

void print_diagnostic(std::string_view message) {
  write_all(STDERR_FILENO, fmt::format("cronx: {}\n", message));
}

}  // namespace cronx::cli
