#pragma once

#include <sys/inotify.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "core/os/descriptor.hpp"
#include "system/linux/event_loop.hpp"

namespace cronx::sys {

/// Notices a write to a path, a rename over it, and the replacement of any folder or symbolic
/// link on the way to it. The last is how Kubernetes updates a mounted file.
class InotifyWatch final : public FileWatch {
public:
  InotifyWatch(EventLoop& loop, Callback callback);

  std::error_code watch(const std::vector<std::string>& paths) override;

private:
  struct Watched {
    std::filesystem::path path;
    std::uint32_t events = 0;
    /// The entries that matter, if it is a folder.
    std::set<std::string> names;
    /// The folder itself was asked for, so all but its hidden entries matter.
    bool is_whole = false;
  };

  std::error_code follow(const std::filesystem::path& path);
  std::error_code add(const std::filesystem::path& path, std::uint32_t events,
                      const std::string& name = {});
  void read_events();
  void handle(const inotify_event& event);

  EventLoop& loop_;
  /// This ends when a change has settled.
  LoopTimer timer_;
  /// A user may have only a few of these, so it is made when there is something to watch.
  Descriptor inotify_;
  std::optional<ReadWatch> read_watch_;
  std::map<int, Watched> watched_;
};

}  // namespace cronx::sys
