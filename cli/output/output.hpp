#pragma once

#include <string>
#include <string_view>

#include "arguments.hpp"
#include "render/style.hpp"

namespace cronx::cli {

/// Standard output, buffered. A closed pipe ends the program quietly, by SIGPIPE. Any other failed
/// write throws Failure, so a command ends with flush().
class Output {
public:
  explicit Output(const Arguments& arguments);

  bool is_terminal() const { return terminal_; }
  const Style& style() const { return style_; }

  /// Writes `text` and a newline.
  void line(std::string_view text = {});
  /// For building a line in place. Follow with end_line().
  std::string& pending() { return pending_; }
  void end_line();
  void flush();

private:
  bool terminal_;
  Style style_;
  std::string pending_;
};

/// Writes to standard output at once, and fails as Output does.
void print(std::string_view text);

/// Writes to standard error as it is.
void print_to_error(std::string_view text);

/// Writes `cronx: message` to standard error.
void print_diagnostic(std::string_view message);

}  // namespace cronx::cli
