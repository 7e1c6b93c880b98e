#include "runner/outlet.hpp"

#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <optional>

namespace cronx::cli {
namespace {

constexpr std::size_t event_backlog_limit = std::size_t{256} << 10;

/// Cuts a blocked write short. O_NONBLOCK cannot be used, because jobs and the user's shell share
/// the open file. Polling first is not enough either: a job can fill the pipe between the poll and
/// the write.
class WriteDeadline {
public:
  WriteDeadline() { set_interval(10'000); }
  WriteDeadline(const WriteDeadline&) = delete;
  WriteDeadline& operator=(const WriteDeadline&) = delete;
  ~WriteDeadline() { set_interval(0); }

  static void install() {
    struct sigaction action{};
    action.sa_handler = [](int) {};
    sigaction(SIGALRM, &action, nullptr);  // Without SA_RESTART.
  }

private:
  static void set_interval(suseconds_t microseconds) {
    const itimerval timer{{0, microseconds}, {0, microseconds}};
    setitimer(ITIMER_REAL, &timer, nullptr);
  }
};

bool is_regular_file(int descriptor) {
  struct stat facts{};
  return fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
}

/// As much as a pipe that has room takes without blocking, in whole lines where possible.
std::string_view first_piece(std::string_view text) {
  if (text.size() <= PIPE_BUF) return text;
  const std::size_t line_end = text.rfind('\n', PIPE_BUF - 1);
  return text.substr(0, line_end == std::string_view::npos ? PIPE_BUF : line_end + 1);
}

}  // namespace

bool same_destination(int first, int second) {
  struct stat a{};
  struct stat b{};
  return fstat(first, &a) == 0 && fstat(second, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

Outlet::Outlet(int descriptor) : descriptor_(descriptor), is_file_(is_regular_file(descriptor)) {
  WriteDeadline::install();
}

void Outlet::add_output(Writer writer, std::string_view label, std::string_view text) {
  if (text.empty()) return;
  if (open_line_ != writer) end_line(open_line_);
  std::string labelled;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    if (open_line_ == 0) labelled += label;
    labelled += line;
    open_line_ = line.ends_with('\n') ? 0 : writer;
    text.remove_prefix(line.size());
  }
  push({std::move(labelled), false});
}

void Outlet::end_line(Writer writer) {
  if (open_line_ == 0 || open_line_ != writer) return;
  open_line_ = 0;
  push({"\n", false});
}

void Outlet::add_event(std::string line, bool limited) {
  end_line(open_line_);
  line += '\n';
  push({std::move(line), limited});
}

bool Outlet::has_event_room() const { return limited_backlog_ < event_backlog_limit; }

void Outlet::push(Chunk chunk) {
  if (closed_) return;
  backlog_ += chunk.text.size();
  if (chunk.limited) limited_backlog_ += chunk.text.size();
  chunks_.push_back(std::move(chunk));
}

void Outlet::consume(std::size_t count) {
  backlog_ -= count;
  if (chunks_.front().limited) limited_backlog_ -= count;
  front_written_ += count;
  if (front_written_ < chunks_.front().text.size()) return;
  chunks_.pop_front();
  front_written_ = 0;
}

void Outlet::flush() {
  std::optional<WriteDeadline> deadline;
  while (!chunks_.empty()) {
    if (!is_file_) {
      pollfd room = interest();
      if (poll(&room, 1, 0) <= 0) return;
      if (!deadline) deadline.emplace();
    }
    if (!write_piece()) return;
  }
}

bool Outlet::write_piece() {
  const std::string_view rest = std::string_view{chunks_.front().text}.substr(front_written_);
  const std::string_view piece = is_file_ ? rest : first_piece(rest);
  const ssize_t written = ::write(descriptor_, piece.data(), piece.size());
  if (written >= 0) {
    const bool whole = written == std::ssize(piece);
    bytes_written_ += written;
    consume(written);
    return whole;
  }
  if (errno == EINTR || errno == EAGAIN) return false;
  if (errno == EPIPE || errno == ECONNRESET) {
    close();
    return false;
  }
  // The jobs go on: one of them may be what frees the disk.
  if (!std::exchange(failed_, true)) unreported_failure_ = errno;
  consume(rest.size());
  return true;
}

pollfd Outlet::interest() const {
  // With no events asked for, poll still tells when the reader goes.
  return {closed_ ? -1 : descriptor_, static_cast<short>(chunks_.empty() ? 0 : POLLOUT), 0};
}

void Outlet::attend(short happened) {
  if ((happened & (POLLERR | POLLHUP | POLLNVAL)) != 0) close();
  if ((happened & POLLOUT) != 0) flush();
}

void Outlet::close() {
  closed_ = true;
  while (!chunks_.empty()) consume(chunks_.front().text.size() - front_written_);
}

}  // namespace cronx::cli
