#include "system/linux/pipe_reader.hpp"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>

#include "system/linux/checked.hpp"

namespace cronx::sys {
namespace {

constexpr std::size_t read_size = std::size_t{16} << 10;
constexpr int reads_in_a_turn = 16;
/// Short lines can be slow to handle, as when each becomes an event of the log.
constexpr std::chrono::microseconds longest_turn{500};
/// With this much unwritten, pipes are read only when their process exits.
constexpr std::size_t pausing_backlog = std::size_t{128} << 10;
/// With this much, new pipes start full. Short runs would otherwise never block, since each has a
/// fresh pipe.
constexpr std::size_t blocking_backlog = std::size_t{2} << 20;
/// Pipes leave this many descriptors free, for the store and for reloading.
constexpr rlim_t reserved_descriptors = 16;

constexpr const char* cannot_pipe = "cannot create a pipe";

/// The usual limit of 1,024 allows only 500 jobs at once. It is raised no sooner than it must be,
/// because jobs inherit it.
void require_room_above(int descriptor) {
  rlimit limit{};
  const rlim_t needed = static_cast<rlim_t>(descriptor) + reserved_descriptors;
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || needed < limit.rlim_cur) return;
  limit.rlim_cur = std::min(limit.rlim_cur * 2, limit.rlim_max);
  if (setrlimit(RLIMIT_NOFILE, &limit) != 0 || needed >= limit.rlim_cur) {
    throw std::system_error{std::make_error_code(std::errc::too_many_files_open), cannot_pipe};
  }
}

std::size_t fill(const Descriptor& write_end) {
  const std::string filler(checked(fcntl(write_end.get(), F_GETPIPE_SZ), cannot_pipe), '\0');
  return checked(::write(write_end.get(), filler.data(), filler.size()), cannot_pipe);
}

}  // namespace

PipeReader::PipeReader(EventLoop& loop, OutputStream& destination)
    : destination_(destination),
      epoll_(checked(epoll_create1(EPOLL_CLOEXEC), "cannot wait for jobs' output")),
      watch_(loop, epoll_.get(), [this] { read_ready_pipes(); }) {
  destination_.on_change([this] { watch_.set_enabled(!is_paused()); });
}

PipeReader::WriteEnd PipeReader::open(OutputHandler handler) {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), cannot_pipe);
  Pipe pipe{Descriptor{ends[0]}, std::move(handler)};
  WriteEnd write_end{++last_id_, Descriptor{ends[1]}};
  require_room_above(ends[1]);
  checked(fcntl(ends[0], F_SETFL, O_NONBLOCK), cannot_pipe);
  if (destination_.state().backlog >= blocking_backlog) pipe.filler = fill(write_end.descriptor);
  epoll_event interest{EPOLLIN, {.u64 = write_end.id}};
  checked(epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, ends[0], &interest), cannot_pipe);
  pipes_.emplace(write_end.id, std::move(pipe));
  return write_end;
}

bool PipeReader::is_paused() const { return destination_.state().backlog >= pausing_backlog; }

void PipeReader::read_ready_pipes() {
  // epoll sends a pipe that it has reported to the back of its list. So by taking one at a time, a
  // flood from one job starves no other.
  epoll_event ready{};
  const auto turn_ends = std::chrono::steady_clock::now() + longest_turn;
  for (int count = 0; count < reads_in_a_turn && !is_paused(); ++count) {
    if (epoll_wait(epoll_.get(), &ready, 1, 0) != 1) break;
    const PipeId id = ready.data.u64;
    read_some(id, pipes_.at(id));
    if (std::chrono::steady_clock::now() >= turn_ends) break;
  }
  watch_.set_enabled(!is_paused());
}

void PipeReader::drain(PipeId id) {
  const auto found = pipes_.find(id);
  if (found == pipes_.end()) return;
  Pipe& pipe = found->second;
  // This reads no more than is there now, because a grandchild may go on writing for ever.
  int left = 0;
  ioctl(pipe.read_end.get(), FIONREAD, &left);
  while (left >= 0) {
    const ssize_t count = read_some(id, pipe);
    if (count == 0) return;
    if (count < 0) break;
    left -= static_cast<int>(count);
  }
  pipe.handler({}, true);
}

void PipeReader::close_all() {
  while (!pipes_.empty()) {
    const PipeId id = pipes_.begin()->first;
    drain(id);
    close(id);
  }
}

ssize_t PipeReader::read_some(PipeId id, Pipe& pipe) {
  std::array<char, read_size> buffer;
  const ssize_t count = ::read(pipe.read_end.get(), buffer.data(), buffer.size());
  if (count < 0) return count;
  std::string_view bytes{buffer.data(), static_cast<std::size_t>(count)};
  const std::size_t filler = std::min(pipe.filler, bytes.size());
  pipe.filler -= filler;
  bytes.remove_prefix(filler);
  pipe.handler(bytes, count == 0);
  if (count == 0) close(id);
  return count;
}

void PipeReader::close(PipeId id) {
  // Closing alone is not enough: a child that is still in exec holds a copy, and epoll would go on
  // reporting the pipe.
  if (const auto pipe = pipes_.extract(id)) {
    epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, pipe.mapped().read_end.get(), nullptr);
  }
}

}  // namespace cronx::sys
