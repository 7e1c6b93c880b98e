#include "output/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "output/output.hpp"

namespace cronx::cli {

using namespace std::chrono_literals;

Progress::Progress()
    : next_update_(isatty(STDERR_FILENO) != 0 ? std::chrono::steady_clock::now() + 400ms
                                              : std::chrono::steady_clock::time_point::max()) {}

Progress::~Progress() {
  if (shown_width_ == 0) return;
  print_to_error("\r");
  for (; shown_width_ > 0; --shown_width_) print_to_error(" ");
  print_to_error("\r");
}

void Progress::show(std::size_t files) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_update_) return;
  next_update_ = now + 100ms;
  const std::string line = fmt::format("\rscanning: {} files", files);
  shown_width_ = std::max(shown_width_, line.size());
  print_to_error(line);
}

}  // namespace cronx::cli
