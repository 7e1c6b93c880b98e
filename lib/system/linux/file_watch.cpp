#include "system/linux/file_watch.hpp"

#include <sys/stat.h>

#include <array>
#include <deque>
#include <tuple>
#include <utility>

#include "system/linux/checked.hpp"

namespace cronx::sys {
namespace {

namespace fs = std::filesystem;

/// This lets a save that takes several steps finish.
constexpr std::chrono::milliseconds settling_time{100};
/// The kernel's own limit.
constexpr int most_links = 40;

constexpr std::uint32_t self_events = IN_DELETE_SELF | IN_MOVE_SELF;
constexpr std::uint32_t folder_events = IN_CREATE | IN_MOVED_TO | IN_CLOSE_WRITE | self_events;
constexpr std::uint32_t listing_events = folder_events | IN_DELETE | IN_MOVED_FROM;
constexpr std::uint32_t file_events = IN_MODIFY | IN_CLOSE_WRITE | self_events;

/// Whether something newly created is a file that its writer has yet to fill and close.
bool is_being_written(const fs::path& path) {
  struct stat facts{};
  return lstat(path.c_str(), &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_nlink == 1;
}

}  // namespace

InotifyWatch::InotifyWatch(EventLoop& loop, Callback callback)
    : loop_(loop), timer_(loop, std::move(callback)) {}

std::error_code InotifyWatch::watch(const std::vector<std::string>& paths) {
  if (!inotify_ && !paths.empty()) {
    inotify_ = Descriptor{inotify_init1(IN_CLOEXEC | IN_NONBLOCK)};
    if (!inotify_) return last_error();
    read_watch_.emplace(loop_, inotify_.get(), [this] { read_events(); });
  }
  const std::map<int, Watched> before = std::exchange(watched_, {});
  std::error_code first_error;
  for (const std::string& path : paths) {
    std::error_code error;
    const fs::path whole = fs::absolute(path, error);
    if (!error) error = follow(whole);
    if (!first_error) first_error = error;
  }
  for (const auto& [number, old] : before) {
    const auto kept = watched_.find(number);
    if (kept == watched_.end()) {
      inotify_rm_watch(inotify_.get(), number);
    } else if (kept->second.events != old.events) {
      // add() only ever widens a watch, and events that no longer matter would wake the runner.
      inotify_add_watch(inotify_.get(), kept->second.path.c_str(), kept->second.events);
    }
  }
  return first_error;
}

/// Follows the path as the kernel does, and watches each folder, each link, and the entry where the
/// way ends or breaks off.
std::error_code InotifyWatch::follow(const fs::path& path) {
  fs::path reached;
  std::error_code ignored;
  std::deque<fs::path> steps{path.begin(), path.end()};
  for (int links = 0; !steps.empty() && links < most_links;) {
    const fs::path step = steps.front();
    steps.pop_front();
    const fs::path next = (reached / step).lexically_normal();
    std::error_code missing;
    const fs::file_status status = fs::symlink_status(next, missing);
    if (fs::is_directory(status)) {
      // A folder can be open to passage and closed to watching, and the rest still works then.
      std::ignore = add(next, self_events);
      reached = next;
      continue;
    }
    if (const std::error_code error = add(reached, folder_events, step)) return error;
    if (missing) break;
    // A file that is mounted by itself, as Docker does it, sends no events to its folder.
    if (!fs::is_symlink(status)) return add(next, file_events);
    const fs::path target = fs::read_symlink(next, missing);
    steps.insert(steps.begin(), target.begin(), target.end());
    ++links;
  }
  return steps.empty() && fs::equivalent(reached, path, ignored) ? add(reached, listing_events)
                                                                 : std::error_code{};
}

std::error_code InotifyWatch::add(const fs::path& path, std::uint32_t events,
                                  const std::string& name) {
  const int number = inotify_add_watch(inotify_.get(), path.c_str(), events | IN_MASK_ADD);
  if (number < 0) return last_error();
  Watched& watched = watched_[number];
  watched.path = path;
  watched.events |= events;
  if (!name.empty()) watched.names.insert(name);
  if (events == listing_events) watched.is_whole = true;
  return {};
}

void InotifyWatch::read_events() {
  alignas(inotify_event) std::array<char, 4096> buffer;
  const ssize_t count = ::read(inotify_.get(), buffer.data(), buffer.size());
  for (ssize_t offset = 0; offset < count;) {
    const auto& event = *reinterpret_cast<const inotify_event*>(buffer.data() + offset);
    handle(event);
    offset += static_cast<ssize_t>(sizeof event + event.len);
  }
}

void InotifyWatch::handle(const inotify_event& event) {
  if ((event.mask & IN_Q_OVERFLOW) == 0) {
    const auto found = watched_.find(event.wd);
    if (found == watched_.end()) return;
    const Watched& watched = found->second;
    if (event.len > 0 && !watched.names.contains(event.name) &&
        (!watched.is_whole || event.name[0] == '.'))
      return;
    // Half a file can be a valid crontab with half a command in it, so wait for the writer to close
    // it.
    const bool created = (event.mask & IN_CREATE) != 0;
    if ((event.mask & IN_MODIFY) != 0 || (created && is_being_written(watched.path / event.name))) {
      timer_.set(std::nullopt);
      return;
    }
  }
  timer_.set(Moment::now().steady + settling_time);
}

}  // namespace cronx::sys
