#pragma once

#include <stdexcept>
#include <string>

namespace cronx {

inline constexpr int exit_done = 0;
inline constexpr int exit_answer_is_no = 1;
inline constexpr int exit_bad_input = 2;

/// Ends the program with `cronx: message` on standard error. The message may have several lines,
/// and must pass users' text through printable().
class Failure : public std::runtime_error {
public:
  explicit Failure(const std::string& message, int status = exit_bad_input)
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] int status() const { return status_; }

private:
  int status_;
};

}  // namespace cronx
