#include "system/linux/proc_files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <memory>
#include <vector>

#include "core/os/descriptor.hpp"
#include "core/text/text.hpp"

namespace cronx::sys {
namespace {

/// The fields of /proc/PID/stat, by their numbers in proc(5).
class ProcessStat {
public:
  static constexpr std::size_t state = 3;
  static constexpr std::size_t start_time = 22;
  static constexpr std::size_t arguments_start = 48;
  static constexpr std::size_t arguments_end = 49;

  explicit ProcessStat(std::string_view pid)
      : text_(kernel_file(fmt::format("/proc/{}/stat", pid))) {}

  /// Empty if there is no such field or process.
  std::string_view field(std::size_t number) const {
    // The second field is the program's name in brackets, and may itself hold blanks and brackets.
    const std::size_t name_end = text_.rfind(") ");
    if (name_end == std::string::npos) return {};
    const auto fields = split(std::string_view{text_}.substr(name_end + 2), ' ');
    return number - state < fields.size() ? fields[number - state] : std::string_view{};
  }

private:
  std::string text_;
};

}  // namespace

std::string kernel_file(const std::string& path) {
  const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  std::array<char, 4096> buffer;
  const ssize_t count = file ? ::read(file.get(), buffer.data(), buffer.size()) : 0;
  std::string text{buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::string process_identity(pid_t pid) {
  const ProcessStat process{std::to_string(pid)};
  const std::string_view state = process.field(ProcessStat::state);
  const std::string boot = kernel_file("/proc/sys/kernel/random/boot_id");
  struct stat pid_namespace{};
  if (state.empty() || state == "Z" || state == "X" || boot.empty() ||
      stat("/proc/self/ns/pid", &pid_namespace) != 0) {
    return {};
  }
  return fmt::format("{}.{}.{}.{}", pid, process.field(ProcessStat::start_time),
                     pid_namespace.st_ino, boot);
}

std::optional<pid_t> pid_in_identity(std::string_view identity) {
  return whole_number(identity.substr(0, identity.find('.'))).transform([](std::int64_t number) {
    return static_cast<pid_t>(number);
  });
}

bool may_be_in_inner_container(pid_t pid) {
  // The line has the process's number in each namespace, from that of /proc inwards.
  const auto has_only_number = [](const std::string& status, pid_t number) {
    return status.contains(fmt::format("\nNSpid:\t{}\n", number));
  };
  if (!has_only_number(kernel_file("/proc/self/status"), getpid())) return false;
  const std::string status = kernel_file(fmt::format("/proc/{}/status", pid));
  // One that has gone may have left its socket to a child.
  if (status.empty()) return kill(pid, 0) != 0 && errno == ESRCH;
  return !has_only_number(status, pid);
}

std::optional<std::int64_t> total_threads() {
  // The file reads like "0.20 0.18 0.12 1/80 11206", where 80 is the number wanted.
  const std::string text = kernel_file("/proc/loadavg");
  const std::string_view rest = std::string_view{text}.substr(text.find('/') + 1);
  return whole_number(rest.substr(0, rest.find(' ')));
}

std::int64_t threads_of_user(uid_t user) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing{opendir("/proc"), closedir};
  if (!listing) return 0;
  std::int64_t count = 0;
  while (const dirent* const entry = readdir(listing.get())) {
    if (!whole_number(entry->d_name)) continue;
    // A folder has two links, and one more for each folder in it, which here is each thread.
    struct stat tasks{};
    if (stat(fmt::format("/proc/{}/task", entry->d_name).c_str(), &tasks) != 0) continue;
    if (tasks.st_uid == user) count += std::max(static_cast<std::int64_t>(tasks.st_nlink) - 2, 1L);
  }
  return count;
}

void release_code_pages() {
  // Each line is like "00401000-0092f000 r-xp 00001000 fe:00 10953194    /usr/bin/cronx".
  const std::string maps = kernel_file("/proc/self/maps");
  for (const std::string_view line : split(maps, '\n')) {
    // Code that has no file behind it, as in a program that unpacks itself, could not come back.
    if (!line.contains(" r-xp ") || !line.contains('/')) continue;
    const auto ends = split(line.substr(0, line.find(' ')), '-');
    const auto start = whole_number(ends.front(), 16);
    const auto end = whole_number(ends.back(), 16);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number.
    if (start && end) madvise(reinterpret_cast<void*>(*start), *end - *start, MADV_DONTNEED);
  }
}

std::span<char> own_arguments() {
  const ProcessStat self{"self"};
  const auto start = whole_number(self.field(ProcessStat::arguments_start));
  const auto end = whole_number(self.field(ProcessStat::arguments_end));
  if (!start || !end || *start <= 0 || *end < *start) return {};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number.
  return {reinterpret_cast<char*>(*start), static_cast<std::size_t>(*end - *start)};
}

}  // namespace cronx::sys
