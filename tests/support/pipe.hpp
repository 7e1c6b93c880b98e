#pragma once

#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <string>
#include <string_view>

#include "core/os/descriptor.hpp"
#include "support/process.hpp"

namespace cronx::test {

/// A small pipe that is read only when the test says so.
struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    REQUIRE(pipe2(ends.data(), O_CLOEXEC) == 0);
    read_end = Descriptor{ends[0]};
    write_end = Descriptor{ends[1]};
    fcntl(ends[1], F_SETPIPE_SZ, 4096);
  }

  /// Reads to the end of the pipe, or until `wanted` has come.
  std::string read(std::string_view wanted = {}) {
    write_end = {};
    std::string text;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = ::read(read_end.get(), buffer.data(), buffer.size())) > 0;) {
      text.append(buffer.data(), count);
      if (!wanted.empty() && contains(text, wanted)) break;
    }
    return text;
  }

  Descriptor read_end;
  Descriptor write_end;
};

}  // namespace cronx::test
