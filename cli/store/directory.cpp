// The directory store. Each job has a folder, whose file `record` is only ever replaced by a
// rename.
//
// No lock can make that atomic: a frozen holder must be passed by, and may wake at any moment. So a
// writer makes a draft, deletes everyone else's, checks that the record is still the one it read,
// and renames its draft. Of two writers that overlap, at least one finds the other's draft, and
// either deletes it, so that the rename fails, or is too late to, and then sees the new record. The
// lock only saves them from trying.

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <thread>
#include <utility>

#include "core/os/descriptor.hpp"
#include "store/backend.hpp"
#include "store/store.hpp"

namespace cronx::cli {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;
using std::filesystem::path;

constexpr std::string_view folder_suffix = ".job";
constexpr std::string_view draft_prefix = "draft-";
/// A lock that is held for longer has a frozen holder, or a very slow disk.
constexpr auto lock_patience = 500ms;

[[noreturn]] void fail(std::string_view action, const path& file) {
  const std::string cause = std::generic_category().message(errno);
  throw StoreError{fmt::format("cannot {} {}: {}", action, file.string(), cause)};
}

path default_directory() {
  // The XDG specification says to ignore a relative path.
  const char* const state = std::getenv("XDG_STATE_HOME");
  if (state != nullptr && *state == '/') return path{state} / "cronx";
  const char* const home = std::getenv("HOME");
  if (home != nullptr && *home == '/') return path{home} / ".local/state/cronx";
  throw StoreError{
      "there is no default store without HOME or XDG_STATE_HOME; name one with --store"};
}

/// Makes a change to a folder's entries survive a loss of power.
void sync_folder(const path& folder) {
  const Descriptor descriptor{
      open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  if (descriptor && fsync(descriptor.get()) != 0 && errno != EINVAL) fail("write", folder);
}

void make_private_folders(const path& folder) {
  if (access(folder.c_str(), F_OK) == 0) return;
  if (folder.has_parent_path()) make_private_folders(folder.parent_path());
  if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) fail("create", folder);
  sync_folder(folder.parent_path());
}

void remove_file(const path& file) {
  if (unlink(file.c_str()) != 0 && errno != ENOENT) fail("remove", file);
}

/// Empty if there is no such folder.
std::vector<std::string> names_in(const path& folder) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing{opendir(folder.c_str()), closedir};
  if (!listing && errno == ENOENT) return {};
  if (!listing) fail("read", folder);
  std::vector<std::string> names;
  for (errno = 0; const dirent* entry = readdir(listing.get()); errno = 0)
    names.emplace_back(entry->d_name);
  if (errno != 0) fail("read", folder);
  return names;
}

/// Stops a little past the largest record, which is enough for it to be refused.
Backend::Content content_of(const path& file) {
  const Descriptor descriptor{open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)};
  if (!descriptor && errno == ENOENT) return std::nullopt;
  if (!descriptor) fail("read", file);
  std::string content;
  std::array<char, 8192> block{};
  while (content.size() <= max_record_bytes) {
    const ssize_t count = ::read(descriptor.get(), block.data(), block.size());
    if (count < 0) fail("read", file);
    if (count == 0) break;
    content.append(block.data(), static_cast<std::size_t>(count));
  }
  return content;
}

/// The clock that dates files, which is the same for all who share them, whatever a process's own
/// may say. Truncating dates the file, and needs no room on the disk.
StoreTime stamp(const Descriptor& descriptor, const path& file) {
  struct statx facts{};
  if (ftruncate(descriptor.get(), 0) != 0 ||
      statx(descriptor.get(), "", AT_EMPTY_PATH, STATX_MTIME, &facts) != 0) {
    fail("write", file);
  }
  const std::chrono::milliseconds fraction{facts.stx_mtime.tv_nsec / 1'000'000};
  return StoreTime{std::chrono::seconds{facts.stx_mtime.tv_sec} + fraction};
}

/// A turn at writing in a folder, which other writers respect for `lock_patience`.
class Turn {
public:
  explicit Turn(const path& folder) : file_(folder / "lock") {
    while (!take()) {
    }
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  // Closing is not enough while a child that another thread has forked still has the descriptor.
  ~Turn() { flock(lock_.get(), LOCK_UN); }

  StoreTime now() const { return stamp(lock_, file_); }

private:
  /// False if the lock file has been removed, or had to be.
  bool take() {
    make_private_folders(file_.parent_path());
    lock_ = Descriptor{open(file_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600)};
    if (!lock_) fail("create", file_);
    const auto deadline = steady_clock::now() + lock_patience;
    while (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      if (steady_clock::now() > deadline && is_current()) remove_file(file_);
      if (!is_current()) return false;
      std::this_thread::sleep_for(500us);
    }
    return is_current();
  }

  bool is_current() const {
    struct stat facts{};
    return fstat(lock_.get(), &facts) != 0 || facts.st_nlink > 0;
  }

  path file_;
  Descriptor lock_;
};

/// The next content of a record, on disk under a name of its own.
class Draft {
public:
  explicit Draft(const path& folder)
      : file_(folder / fmt::format("{}{:016x}", draft_prefix, random_id())) {
    descriptor_ = Descriptor{open(file_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)};
    if (!descriptor_) fail("create", file_);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(file_.c_str()); }

  void write(std::string_view content) const {
    while (!content.empty()) {
      const ssize_t count = ::write(descriptor_.get(), content.data(), content.size());
      if (count < 0) fail("write", file_);
      content.remove_prefix(static_cast<std::size_t>(count));
    }
    if (fdatasync(descriptor_.get()) != 0) fail("write", file_);
  }

  /// This also clears away what killed writers left.
  void delete_rivals() const {
    for (const std::string& name : names_in(file_.parent_path())) {
      const path rival = file_.parent_path() / name;
      if (name.starts_with(draft_prefix) && rival != file_) remove_file(rival);
    }
  }

  /// False if a rival has deleted it.
  bool become(const path& record) const {
    if (std::rename(file_.c_str(), record.c_str()) == 0) return true;
    if (errno != ENOENT) fail("replace", record);
    return false;
  }

private:
  path file_;
  Descriptor descriptor_;
};

class Directory final : public Backend {
public:
  explicit Directory(path root) : root_(std::move(root)) {}

  std::string description() const override { return root_; }

  void update(const std::string& key, const Change& change) override {
    const auto deadline = steady_clock::now() + store_timeout;
    for (int attempt = 1; !try_update(folder_of(key), change); ++attempt) {
      // A process that was frozen itself has used up the time without having had its chance.
      if (attempt > 1 && steady_clock::now() > deadline)
        throw StoreError{"other writers keep getting in first"};
    }
  }

  Snapshot read(const std::string& key) override {
    // A reader may not touch the store, so it stamps a file in memory.
    const Descriptor scratch{memfd_create("clock", MFD_CLOEXEC)};
    return {content_of(folder_of(key) / "record"), stamp(scratch, "a file in memory")};
  }

  std::vector<std::string> keys() override {
    std::vector<std::string> found;
    for (const std::string& name : names_in(root_)) {
      if (name.ends_with(folder_suffix))
        found.push_back(name.substr(0, name.size() - folder_suffix.size()));
    }
    return found;
  }

private:
  path folder_of(const std::string& key) const {
    return root_ / (key + std::string{folder_suffix});
  }

  static bool try_update(const path& folder, const Change& change) {
    const path record = folder / "record";
    const Turn turn{folder};
    const Content before = content_of(record);
    const Content after = change(before, turn.now());
    if (!after) {
      remove(folder);
      return true;
    }
    if (after == before) return true;

    const Draft draft{folder};
    draft.write(*after);
    draft.delete_rivals();
    if (content_of(record) != before || !draft.become(record)) return false;
    sync_folder(folder);
    return true;
  }

  /// The lock goes last, and the folder stays if a writer has moved in since.
  static void remove(const path& folder) {
    for (const std::string& name : names_in(folder)) {
      if (name == "record" || name.starts_with(draft_prefix)) remove_file(folder / name);
    }
    remove_file(folder / "lock");
    rmdir(folder.c_str());
  }

  path root_;
};

}  // namespace

std::unique_ptr<Backend> open_directory(const std::string& directory) {
  return std::make_unique<Directory>(directory.empty() ? default_directory() : path{directory});
}

}  // namespace cronx::cli
