#include "scan/source.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include <cronx/crontab.hpp>

#include "core/os/descriptor.hpp"
#include "core/text/text.hpp"
#include "render/failure.hpp"
#include "scan/system_cron.hpp"

namespace cronx {
namespace {

constexpr int no_timeout = -1;

Failure cannot_read(std::string_view name) {
  const char* reason = std::strerror(errno);
  return Failure{fmt::format("cannot read {}: {}", printable(name), reason)};
}

bool readable_within(int descriptor, int milliseconds) {
  pollfd wanted{descriptor, POLLIN, 0};
  return poll(&wanted, 1, milliseconds) != 0;
}

/// Stops as soon as the parser is sure to refuse the text, so that an endless stream is no hang.
std::string read_all(int descriptor, std::string_view name) {
  std::string text;
  std::array<char, 1 << 16> block;
  while (text.size() <= max_crontab_bytes) {
    const ssize_t size = read(descriptor, block.data(), block.size());
    if (size < 0 && errno == EINTR) continue;
    if (size < 0 && errno == EAGAIN && readable_within(descriptor, no_timeout)) continue;
    if (size < 0) throw cannot_read(name);
    const std::string_view part{block.data(), static_cast<std::size_t>(size)};
    text += part;
    if (part.empty() || part.contains('\0')) break;
  }
  return text;
}

}  // namespace

Source Source::from_expression(std::string expression) {
  return {Kind::expression, "<expression>", std::move(expression)};
}

bool Source::is_blank() const { return text.find_first_not_of(" \t\r\n") == std::string::npos; }

Source read_source(const std::string& path, bool system) {
  const bool is_standard_input = path == "-";
  const Source::Kind kind = system || (!is_standard_input && is_in_system_place(path))
                                ? Source::Kind::system_file
                                : Source::Kind::file;
  if (is_standard_input) return {kind, "<stdin>", read_all(STDIN_FILENO, "standard input")};
  const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!file) throw cannot_read(path);
  return {kind, path, read_all(file.get(), path), path};
}

Source read_installed_crontab() {
  // A bare image may have no /dev, and the shell would then not run the command at all.
  const bool has_null = access("/dev/null", F_OK) == 0;
  // NOLINTNEXTLINE(bugprone-command-processor): The command is a constant.
  FILE* const pipe = popen(has_null ? "crontab -l 2>/dev/null </dev/null" : "crontab -l", "re");
  const std::unique_ptr<FILE, int (*)(FILE*)> listing{pipe, pclose};
  return {Source::Kind::installed_crontab, "<crontab>",
          listing ? read_all(fileno(listing.get()), "your crontab") : ""};
}

bool standard_input_is_redirected() {
  return fcntl(STDIN_FILENO, F_GETFD) >= 0 && isatty(STDIN_FILENO) == 0;
}

bool standard_input_ready(std::chrono::milliseconds timeout) {
  return readable_within(STDIN_FILENO, static_cast<int>(timeout.count()));
}

}  // namespace cronx
