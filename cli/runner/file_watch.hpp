#pragma once

#include <poll.h>
#include <sys/inotify.h>

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include <cronx/timetable.hpp>

#include "core/os/descriptor.hpp"

namespace cronx::cli {

/// Notices when a path comes to hold something else: by a write, by a rename over it, or by a
/// change to any symbolic link on the way to it, which is how Kubernetes updates a mounted file.
class FileWatch {
public:
  /// Throws Failure.
  explicit FileWatch(const std::string& path);

  pollfd interest() const { return {inotify_.get(), POLLIN, 0}; }
  void attend(SteadyTime now);

  /// When a change will have settled. A file that is still being written has not.
  std::optional<SteadyTime> settles() const { return settles_; }
  /// Whether one has, since this last said so.
  bool take_change(SteadyTime now);
  /// Call before reading the file again. Returns 0, or the errno of a watch that could not be set.
  int renew();

private:
  int watch(const std::filesystem::path& path, const std::string& name);
  void note(const inotify_event& event, SteadyTime now);

  struct Watched {
    std::filesystem::path path;
    /// The entries that matter, if it is a folder. The empty name is the thing itself.
    std::set<std::string> names;
  };

  std::filesystem::path path_;
  Descriptor inotify_;
  std::map<int, Watched> watched_;
  std::optional<SteadyTime> settles_;
};

}  // namespace cronx::cli
