#include "system/linux/output_stream.hpp"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <optional>
#include <utility>

#include "system/linux/checked.hpp"

namespace cronx::sys {
namespace {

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
    sigaction(SIGALRM, &action, nullptr);  // Without SA_RESTART, so that the write returns.
  }

private:
  static void set_interval(suseconds_t microseconds) {
    const itimerval timer{{0, microseconds}, {0, microseconds}};
    setitimer(ITIMER_REAL, &timer, nullptr);
  }
};

/// As much as a pipe that has room takes without blocking, in whole lines where possible.
std::string_view first_piece(std::string_view text) {
  if (text.size() <= PIPE_BUF) return text;
  const std::size_t line_end = text.rfind('\n', PIPE_BUF - 1);
  return text.substr(0, line_end == std::string_view::npos ? PIPE_BUF : line_end + 1);
}

bool can_write_now(int descriptor) {
  pollfd room{descriptor, POLLOUT, 0};
  return poll(&room, 1, 0) > 0;
}

/// Even with no events asked for, epoll reports that the reader has gone.
bool set_interest(const Descriptor& epoll, int operation, int descriptor, std::uint32_t events) {
  epoll_event interest{events, {}};
  return epoll_ctl(epoll.get(), operation, descriptor, &interest) == 0;
}

}  // namespace

bool same_destination(int first, int second) {
  struct stat a{};
  struct stat b{};
  return fstat(first, &a) == 0 && fstat(second, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

SharedOutput::SharedOutput(EventLoop& loop, int descriptor)
    : descriptor_(descriptor),
      epoll_(checked(epoll_create1(EPOLL_CLOEXEC), "cannot wait for the output")),
      can_wait_(set_interest(epoll_, EPOLL_CTL_ADD, descriptor, 0)),
      watch_(loop, epoll_.get(), [this] { handle_event(); }),
      notifier_(loop, [this] { notify(); }) {
  WriteDeadline::install();
}

void SharedOutput::write(std::string_view text) {
  buffer_ += text;
  if (state_.closed) discard_backlog();
  flush();
}

OutputStream::State SharedOutput::state() const {
  State state = state_;
  state.backlog = backlog().size();
  return state;
}

bool SharedOutput::is_terminal() const { return isatty(descriptor_) != 0; }

void SharedOutput::flush() {
  std::optional<WriteDeadline> deadline;
  while (!backlog().empty() && (!can_wait_ || can_write_now(descriptor_))) {
    if (can_wait_ && !deadline) deadline.emplace();
    if (!write_piece() && can_wait_) break;
  }
  // Those who were waiting for the backlog to shrink must hear of it, even if it is gone now.
  if (awaiting_room_ && deadline) notifier_.set(SteadyTime{});
  await_room(!backlog().empty());
}

bool SharedOutput::write_piece() {
  const std::string_view piece = can_wait_ ? first_piece(backlog()) : backlog();
  const ssize_t written = ::write(descriptor_, piece.data(), piece.size());
  if (written >= 0) {
    consume(written);
    return written == std::ssize(piece);
  }
  if (errno == EINTR || errno == EAGAIN) return false;
  if (errno == EPIPE || errno == ECONNRESET) {
    close();
    return false;
  }
  // The jobs go on, since one of them may be what frees the disk.
  if (!state_.failure) {
    state_.failure = last_error();
    notifier_.set(SteadyTime{});
  }
  discard_backlog();
  return false;
}

void SharedOutput::consume(std::size_t count) {
  state_.consumed += count;
  offset_ += count;
  if (offset_ < buffer_.size() / 2) return;
  buffer_.erase(0, offset_);
  buffer_.shrink_to_fit();  // A backlog can be large, and a runner lives long.
  offset_ = 0;
}

void SharedOutput::discard_backlog() {
  if (!backlog().empty()) state_.has_lost_output = true;
  consume(backlog().size());
}

void SharedOutput::close() {
  state_.closed = true;
  discard_backlog();
  watch_.set_enabled(false);
  notifier_.set(SteadyTime{});
}

void SharedOutput::await_room(bool wanted) {
  if (!can_wait_ || std::exchange(awaiting_room_, wanted) == wanted) return;
  set_interest(epoll_, EPOLL_CTL_MOD, descriptor_, wanted ? std::uint32_t{EPOLLOUT} : 0);
}

void SharedOutput::handle_event() {
  epoll_event happened{};
  if (epoll_wait(epoll_.get(), &happened, 1, 0) != 1) return;
  if ((happened.events & (EPOLLERR | EPOLLHUP)) != 0) close();
  flush();
}

void SharedOutput::notify() {
  for (Callback& observer : observers_) observer();
}

}  // namespace cronx::sys
