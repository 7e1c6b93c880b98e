#include "runner/relay.hpp"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>

#include "runner/system.hpp"

namespace cronx::cli {
namespace {

constexpr std::size_t read_size = std::size_t{16} << 10;
/// A longer line is passed on as it comes, and is broken only if another writer comes between.
constexpr std::size_t longest_held_line = std::size_t{64} << 10;
/// With this much unwritten, pipes are read only when their process exits.
constexpr std::size_t pausing_backlog = std::size_t{128} << 10;
/// With this much, new pipes start full. Short runs would otherwise never block, each having a
/// fresh pipe.
constexpr std::size_t blocking_backlog = std::size_t{2} << 20;

int require(int result) {
  if (result < 0) throw std::system_error{errno, std::generic_category()};
  return result;
}

/// The usual limit of 1,024 allows only 500 jobs at once. It is raised no sooner than it must be,
/// because jobs inherit it.
void make_room_above(int descriptor) {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 ||
      static_cast<rlim_t>(descriptor) + 16 < limit.rlim_cur)
    return;
  limit.rlim_cur = std::min(limit.rlim_cur * 2, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::size_t fill(const Descriptor& write_end) {
  const std::string filler(require(fcntl(write_end.get(), F_GETPIPE_SZ)), '\0');
  return require(static_cast<int>(::write(write_end.get(), filler.data(), filler.size())));
}

}  // namespace

Relay::Relay(Outlet& outlet)
    : outlet_(outlet), epoll_(checked(epoll_create1(EPOLL_CLOEXEC), "wait for jobs' output")) {}

Relay::Inlet Relay::open(std::string label) {
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC));
  Pipe pipe{Descriptor{ends[0]}, std::move(label)};
  Inlet inlet{++last_id_, Descriptor{ends[1]}};
  make_room_above(ends[1]);
  require(fcntl(ends[0], F_SETFL, O_NONBLOCK));
  if (outlet_.backlog() >= blocking_backlog) pipe.filler = fill(inlet.write_end);
  epoll_event event{EPOLLIN, {.u64 = inlet.id}};
  require(epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, ends[0], &event));
  pipes_.emplace(inlet.id, std::move(pipe));
  return inlet;
}

pollfd Relay::interest() const {
  return {outlet_.backlog() < pausing_backlog ? epoll_.get() : -1, POLLIN, 0};
}

void Relay::attend() {
  // One at a time: epoll sends a pipe that it has reported to the back of its list, so each gets a
  // turn.
  epoll_event event{};
  for (int turn = 0; turn < 16 && outlet_.backlog() < pausing_backlog; ++turn) {
    if (epoll_wait(epoll_.get(), &event, 1, 0) != 1) break;
    const Outlet::Writer id = event.data.u64;
    read_some(id, pipes_.at(id));
  }
  outlet_.flush();
}

void Relay::drain(Outlet::Writer id) {
  const auto found = pipes_.find(id);
  if (found == pipes_.end()) return;
  // No more than is there now, for a grandchild may go on writing for ever.
  int left = 0;
  ioctl(found->second.read_end.get(), FIONREAD, &left);
  while (left >= 0) {
    const ssize_t count = read_some(id, found->second);
    if (count == 0) return;
    if (count < 0) break;
    left -= static_cast<int>(count);
  }
  finish_line(id, found->second);
}

void Relay::drain_all() {
  while (!pipes_.empty()) {
    const Outlet::Writer id = pipes_.begin()->first;
    drain(id);
    close(id);
  }
}

ssize_t Relay::read_some(Outlet::Writer id, Pipe& pipe) {
  std::array<char, read_size> buffer;
  const ssize_t count = ::read(pipe.read_end.get(), buffer.data(), buffer.size());
  if (count < 0) return count;
  if (count == 0) {
    finish_line(id, pipe);
    close(id);
    return 0;
  }

  std::string_view text{buffer.data(), static_cast<std::size_t>(count)};
  const std::size_t filler = std::min(pipe.filler, text.size());
  pipe.filler -= filler;
  text.remove_prefix(filler);

  const std::size_t whole_lines = text.rfind('\n') + 1;  // 0 if there is none.
  if (whole_lines > 0) {
    outlet_.add_output(id, pipe.label,
                       std::exchange(pipe.partial_line, {}).append(text, 0, whole_lines));
  }
  pipe.partial_line += text.substr(whole_lines);
  if (pipe.partial_line.size() >= longest_held_line) {
    outlet_.add_output(id, pipe.label, std::exchange(pipe.partial_line, {}));
  }
  return count;
}

void Relay::close(Outlet::Writer id) {
  // Closing alone is not enough: a child that is still in exec holds a copy, and epoll would go on
  // reporting.
  if (const auto pipe = pipes_.extract(id))
    epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, pipe.mapped().read_end.get(), nullptr);
}

void Relay::finish_line(Outlet::Writer id, Pipe& pipe) {
  outlet_.add_output(id, pipe.label, std::exchange(pipe.partial_line, {}));
  outlet_.end_line(id);
}

}  // namespace cronx::cli
