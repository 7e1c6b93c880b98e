// The directory store. Each job has a folder, whose file `record` is only ever replaced by a
// rename.
//
// No lock can make that atomic, because a frozen holder must be passed by and may wake at any
// moment. So a writer makes a draft, deletes everyone else's, checks that the record is still the
// one it read, and renames its draft. Of two writers that overlap, at least one finds the other's
// draft. It either deletes that draft, so that the other's rename fails, or is too late to, and
// then sees the new record. The lock only keeps two writers from defeating each other.
//
// A batch makes all of its drafts, syncs them together, renames them all, and syncs again.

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
#include <numeric>
#include <ranges>
#include <system_error>
#include <thread>
#include <utility>

#include "core/os/descriptor.hpp"
#include "store/backend.hpp"

namespace cronx::store {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

constexpr std::string_view folder_suffix = ".job";
constexpr std::string_view draft_prefix = "draft-";
/// A lock that is held for longer has a frozen holder, or a very slow disk.
constexpr auto lock_timeout = 500ms;
/// Syncing the whole file system costs the same for any number of files, but it also waits for all
/// that other programs have written, which can be gigabytes. So only a large burst does that.
constexpr std::size_t most_single_syncs = 200;

[[noreturn]] void fail(std::string_view action, const std::string& file) {
  const std::string cause = std::generic_category().message(errno);
  throw StoreError{fmt::format("cannot {} {}: {}", action, file, cause)};
}

std::string default_directory() {
  // The XDG specification says to ignore a relative path.
  const char* const state = std::getenv("XDG_STATE_HOME");
  if (state != nullptr && *state == '/') return std::filesystem::path{state} / "cronx";
  const char* const home = std::getenv("HOME");
  if (home != nullptr && *home == '/') return std::filesystem::path{home} / ".local/state/cronx";
  throw StoreError{
      "there is no default store without HOME or XDG_STATE_HOME; name one with --store"};
}

/// Makes a file's content, or a folder's entries, survive a loss of power. One that a rival writer
/// has removed needs nothing.
void sync_file(const std::string& file) {
  const Descriptor descriptor{open(file.empty() ? "." : file.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!descriptor && errno != ENOENT && errno != EACCES) fail("write", file);
  if (descriptor && fsync(descriptor.get()) != 0 && errno != EINVAL) fail("write", file);
}

/// Starts a file on its way to the disk, so that the syncs of several files can share one wait. A
/// failure here shows again in the sync.
void start_writeback(const std::string& file) {
  const Descriptor descriptor{open(file.c_str(), O_RDONLY | O_CLOEXEC)};
  if (descriptor) sync_file_range(descriptor.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void make_private_folders(const std::filesystem::path& folder) {
  if (access(folder.c_str(), F_OK) == 0) return;
  if (folder.has_parent_path()) make_private_folders(folder.parent_path());
  if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) fail("create", folder);
  sync_file(folder.parent_path());
}

void remove_file(const std::string& file) {
  if (unlink(file.c_str()) != 0 && errno != ENOENT) fail("remove", file);
}

/// Empty if there is no such folder.
std::vector<std::string> names_in(const std::string& folder) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing{opendir(folder.c_str()), closedir};
  if (!listing && errno == ENOENT) return {};
  if (!listing) fail("read", folder);
  std::vector<std::string> names;
  for (errno = 0; const dirent* entry = readdir(listing.get()); errno = 0) {
    names.emplace_back(entry->d_name);
  }
  if (errno != 0) fail("read", folder);
  return names;
}

/// Stops a little past the largest record, which is enough for it to be refused.
Backend::Content record_in(const std::string& folder) {
  const std::string file = folder + "/record";
  const Descriptor descriptor{open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)};
  if (!descriptor && errno == ENOENT) return std::nullopt;
  if (!descriptor) fail("read", file);
  std::string content;
  std::array<char, 8192> block;
  while (content.size() <= max_record_bytes) {
    const ssize_t count = ::read(descriptor.get(), block.data(), block.size());
    if (count < 0) fail("read", file);
    if (count == 0) break;
    content.append(block.data(), static_cast<std::size_t>(count));
  }
  return content;
}

/// The clock that dates files. It is the same for every process of a machine, whatever each one's
/// own clock may have been made to say.
StoreTime file_clock() {
  const Descriptor scratch{memfd_create("clock", MFD_CLOEXEC)};
  struct statx facts{};
  if (!scratch || statx(scratch.get(), "", AT_EMPTY_PATH, STATX_MTIME, &facts) != 0) {
    fail("read", "the clock");
  }
  const std::chrono::milliseconds fraction{facts.stx_mtime.tv_nsec / 1'000'000};
  return StoreTime{std::chrono::seconds{facts.stx_mtime.tv_sec} + fraction};
}

/// A lock on a job's folder, which other writers respect for `lock_timeout`.
class FolderLock {
public:
  explicit FolderLock(const std::string& folder) : file_(folder + "/lock") {
    while (!try_take()) {
    }
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  // Closing is not enough while a child that another thread has forked still has the descriptor.
  ~FolderLock() { flock(lock_.get(), LOCK_UN); }

private:
  /// False if the lock file has been removed, or had to be.
  bool try_take() {
    lock_ = Descriptor{open(file_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600)};
    if (!lock_ && errno == ENOENT) return true;  // The folder has gone, and every draft with it.
    if (!lock_) fail("create", file_);
    const auto deadline = steady_clock::now() + lock_timeout;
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

  std::string file_;
  Descriptor lock_;
};

std::string new_draft_name() {
  std::uint64_t id = 0;
  if (getentropy(&id, sizeof id) != 0) fail("get", "random numbers");
  return fmt::format("{}{:016x}", draft_prefix, id);
}

/// The next content of a record, on disk under a name of its own. It is deleted unless it is
/// published.
class Draft {
public:
  Draft(std::string folder, Backend::Content based_on)
      : folder_(std::move(folder)), name_(new_draft_name()), based_on_(std::move(based_on)) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (!published_) unlink(file().c_str());
  }

  const std::string& folder() const { return folder_; }
  std::string file() const { return folder_ + '/' + name_; }
  bool is_first() const { return !based_on_; }

  void write(std::string_view content) const {
    const Descriptor out{open(file().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)};
    if (!out) fail("create", file());
    while (!content.empty()) {
      const ssize_t count = ::write(out.get(), content.data(), content.size());
      if (count < 0) fail("write", file());
      content.remove_prefix(static_cast<std::size_t>(count));
    }
  }

  /// Makes it the record. False if another writer has got in first.
  bool publish() {
    const FolderLock lock{folder_};
    std::vector<std::string> rivals = names_in(folder_);
    std::erase_if(rivals, [](const std::string& name) { return !name.starts_with(draft_prefix); });
    // A writer that has already lost deletes nothing, or two could go on defeating each other.
    if (std::erase(rivals, name_) == 0) return false;
    if (!rivals.empty() && record_in(folder_) != based_on_) return false;
    // This also clears away what killed writers left.
    for (const std::string& name : rivals) remove_file(folder_ + '/' + name);
    if (record_in(folder_) != based_on_) return false;
    const std::string record = folder_ + "/record";
    published_ = std::rename(file().c_str(), record.c_str()) == 0;
    if (!published_ && errno != ENOENT) fail("replace", record);
    return published_;
  }

private:
  std::string folder_;
  std::string name_;
  Backend::Content based_on_;
  bool published_ = false;
};

/// False if the record is no longer `expected`. The lock file goes last, and the folder stays if a
/// writer has moved in since.
bool remove_job(const std::string& folder, const Backend::Content& expected) {
  const FolderLock lock{folder};
  if (record_in(folder) != expected) return false;
  for (const std::string& name : names_in(folder)) {
    if (name == "record" || name.starts_with(draft_prefix)) {
      remove_file(fmt::format("{}/{}", folder, name));
    }
  }
  remove_file(folder + "/lock");
  rmdir(folder.c_str());
  return true;
}

class Directory final : public Backend {
public:
  explicit Directory(std::filesystem::path root) : root_(std::move(root)) {}

  std::string description() const override { return root_; }
  std::size_t batch_size() const override { return 500; }
  bool exists() override { return access(root_.c_str(), F_OK) == 0 || errno != ENOENT; }

  std::vector<Result> update(std::span<const Change> changes) override {
    std::vector<Result> results(changes.size());
    std::vector<std::size_t> remaining(changes.size());
    std::ranges::iota(remaining, 0);
    const auto deadline = steady_clock::now() + store_timeout;
    // There is always a second round, because a process that was itself frozen has used up the time
    // without having had its chance.
    for (int round = 1; !remaining.empty() && (round <= 2 || steady_clock::now() < deadline);
         ++round) {
      remaining = try_update(changes, remaining, results);
    }
    for (const std::size_t index : remaining) {
      results[index] = std::unexpected{"other writers keep getting in first"};
    }
    return results;
  }

  Snapshot read(std::span<const std::string> keys) override {
    Snapshot snapshot;
    for (const std::string& key : keys) snapshot.contents.push_back(record_in(folder_of(key)));
    snapshot.now = file_clock();
    return snapshot;
  }

  std::vector<std::string> keys() override {
    std::vector<std::string> found;
    for (const std::string& name : names_in(root_)) {
      if (name.ends_with(folder_suffix)) {
        found.push_back(name.substr(0, name.size() - folder_suffix.size()));
      }
    }
    return found;
  }

private:
  std::string folder_of(const std::string& key) const {
    return root_ / (key + std::string{folder_suffix});
  }

  /// Tries each of the `chosen` changes once, and returns those in which another writer came first.
  std::vector<std::size_t> try_update(std::span<const Change> changes,
                                      std::span<const std::size_t> chosen,
                                      std::vector<Result>& results) const {
    std::vector<std::size_t> conflicts;
    std::vector<std::pair<std::size_t, std::unique_ptr<Draft>>> drafts;
    std::vector<std::string> unsynced;
    const StoreTime now = file_clock();
    for (const std::size_t index : chosen) {
      try {
        const std::string folder = folder_of(changes[index].key);
        Content before = record_in(folder);
        const Content after = changes[index].apply(before, now);
        if (after == before) continue;
        if (!after) {
          if (!remove_job(folder, before)) conflicts.push_back(index);
          continue;
        }
        auto draft = write_draft(folder, std::move(before), *after);
        unsynced.push_back(draft->file());
        drafts.emplace_back(index, std::move(draft));
      } catch (const StoreError& error) {
        results[index] = std::unexpected{error.what()};
      }
    }
    sync(std::exchange(unsynced, {}));

    bool has_new_folder = false;
    for (const auto& [index, draft] : drafts) {
      try {
        if (!draft->publish()) {
          conflicts.push_back(index);
          continue;
        }
        unsynced.push_back(draft->folder());
        has_new_folder = has_new_folder || draft->is_first();
      } catch (const StoreError& error) {
        results[index] = std::unexpected{error.what()};
      }
    }
    if (has_new_folder) unsynced.push_back(root_);
    sync(unsynced);
    return conflicts;
  }

  std::unique_ptr<Draft> write_draft(const std::string& folder, Content based_on,
                                     std::string_view content) const {
    if (!based_on) {
      make_private_folders(root_);
      if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) fail("create", folder);
    }
    auto draft = std::make_unique<Draft>(folder, std::move(based_on));
    draft->write(content);
    return draft;
  }

  void sync(const std::vector<std::string>& files) const {
    if (files.size() <= most_single_syncs) {
      // The first file is synced next, so it gains nothing from an early start.
      for (const std::string& file : files | std::views::drop(1)) start_writeback(file);
      for (const std::string& file : files) sync_file(file);
      return;
    }
    const Descriptor root{open(root_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (!root || syncfs(root.get()) != 0) fail("write", root_);
  }

  std::filesystem::path root_;
};

}  // namespace

std::unique_ptr<Backend> open_directory(const std::string& directory) {
  return std::make_unique<Directory>(directory.empty() ? default_directory() : directory);
}

}  // namespace cronx::store
