#include "system/regular_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <array>

#include "core/os/descriptor.hpp"
#include "system/linux/checked.hpp"

namespace cronx::sys {

std::expected<std::string, std::string> read_regular_file(const std::string& path,
                                                          std::size_t limit) {
  const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)};
  struct stat facts{};
  if (!file || fstat(file.get(), &facts) != 0) return std::unexpected{last_error().message()};
  if (!S_ISREG(facts.st_mode)) return std::unexpected{"it is not a regular file"};
  std::string text;
  std::array<char, 16 << 10> block;
  while (std::max<std::size_t>(text.size(), facts.st_size) <= limit) {
    const ssize_t count = ::read(file.get(), block.data(), block.size());
    if (count == 0) return text;
    if (count > 0) text.append(block.data(), count);
    if (count < 0 && errno != EINTR) return std::unexpected{last_error().message()};
  }
  return std::unexpected{fmt::format("it is over {} MiB", limit >> 20)};
}

}  // namespace cronx::sys
