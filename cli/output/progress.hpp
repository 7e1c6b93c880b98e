#pragma once

#include <chrono>
#include <cstddef>

namespace cronx::cli {

/// A count of files on standard error, if that is a terminal and the work takes a while. It is
/// wiped at the end.
class Progress {
public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::size_t files);

private:
  std::chrono::steady_clock::time_point next_update_;
  std::size_t shown_width_ = 0;
};

}  // namespace cronx::cli
