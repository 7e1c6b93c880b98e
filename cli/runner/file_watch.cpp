#include "runner/file_watch.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <deque>

#include "core/text/text.hpp"
#include "runner/system.hpp"

namespace cronx::cli {
namespace {

namespace fs = std::filesystem;

/// Lets a save that takes several steps finish.
constexpr std::chrono::milliseconds settling_time{100};
/// The kernel's own limit.
constexpr int most_links = 40;

constexpr std::uint32_t self_events = IN_DELETE_SELF | IN_MOVE_SELF;
constexpr std::uint32_t folder_events = IN_CREATE | IN_MOVED_TO | IN_CLOSE_WRITE | self_events;
constexpr std::uint32_t file_events = IN_MODIFY | IN_CLOSE_WRITE | self_events;

/// Whether something newly created is a file that its writer has yet to fill and close.
bool is_being_written(const fs::path& path) {
  struct stat facts{};
  return lstat(path.c_str(), &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_nlink == 1;
}

}  // namespace

FileWatch::FileWatch(const std::string& path)
    : path_(fs::absolute(path)),
      inotify_(checked(inotify_init1(IN_CLOEXEC | IN_NONBLOCK), "watch files")) {
  if (const int error = renew()) {
    throw Failure{fmt::format("cannot watch {}: {}", printable(path), error_text(error))};
  }
}

int FileWatch::watch(const fs::path& path, const std::string& name) {
  const int number =
      inotify_add_watch(inotify_.get(), path.c_str(), name.empty() ? file_events : folder_events);
  if (number < 0) return errno;
  watched_[number].path = path;
  watched_[number].names.insert(name);
  return 0;
}

bool FileWatch::take_change(SteadyTime now) {
  if (!settles_ || *settles_ > now) return false;
  settles_.reset();
  return true;
}

int FileWatch::renew() {
  const std::map<int, Watched> before = std::exchange(watched_, {});

  // Follow the path as the kernel does. Watch each link, and the entry where the way ends or breaks
  // off.
  int error = 0;
  fs::path reached;
  std::deque<fs::path> steps{path_.begin(), path_.end()};
  for (int links = 0; !steps.empty() && links < most_links && error == 0;) {
    const fs::path step = steps.front();
    steps.pop_front();
    const fs::path next = (reached / step).lexically_normal();
    std::error_code missing;
    const fs::file_status status = fs::symlink_status(next, missing);
    if (fs::is_directory(status)) {
      reached = next;
      continue;
    }
    error = watch(reached, step);
    if (!fs::is_symlink(status)) {
      // A file that is mounted by itself, as Docker does it, sends no events to its folder.
      if (!missing && error == 0) error = watch(next, "");
      break;
    }
    const fs::path target = fs::read_symlink(next, missing);
    steps.insert(steps.begin(), target.begin(), target.end());
    ++links;
  }

  for (const auto& [number, unused] : before) {
    if (!watched_.contains(number)) inotify_rm_watch(inotify_.get(), number);
  }
  return error;
}

void FileWatch::attend(SteadyTime now) {
  alignas(inotify_event) std::array<char, 4096> buffer;
  const ssize_t count = ::read(inotify_.get(), buffer.data(), buffer.size());
  for (ssize_t offset = 0; offset < count;) {
    const auto& event = *reinterpret_cast<const inotify_event*>(buffer.data() + offset);
    note(event, now);
    offset += static_cast<ssize_t>(sizeof event + event.len);
  }
}

void FileWatch::note(const inotify_event& event, SteadyTime now) {
  if ((event.mask & IN_Q_OVERFLOW) == 0) {
    const auto found = watched_.find(event.wd);
    if (found == watched_.end()) return;
    const Watched& watched = found->second;
    if (event.len > 0 && !watched.names.contains(event.name)) return;
    // Half a file can be a valid crontab with half a command in it, so wait for the writer to close
    // it.
    const bool created = (event.mask & IN_CREATE) != 0;
    if ((event.mask & IN_MODIFY) != 0 || (created && is_being_written(watched.path / event.name))) {
      return settles_.reset();
    }
  }
  settles_ = now + settling_time;
}

}  // namespace cronx::cli
