#pragma once

// Which files may hold schedules. It goes by their names, so that most are never opened.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cronx::scan {

enum class FileKind : std::uint8_t {
  yaml,
  json,
  toml,
  terraform,
  javascript,
  python,
  java,
  kotlin,
  groovy,
  csharp,
  sql,
  timer,
  anacrontab,
  /// Only its text can show whether it really is one.
  crontab,
};

/// `folder` is the name of the folder that the file is in.
[[nodiscard]] std::optional<FileKind> kind_of_file(std::string_view folder, std::string_view name);
[[nodiscard]] std::optional<FileKind> kind_of_path(const std::string& path);

/// A quick test that rules out nearly all files of a kind. A NUL must follow `text`.
[[nodiscard]] bool may_hold_schedules(FileKind kind, const char* text);

/// For text that has no name, such as the output of `helm template`.
[[nodiscard]] bool is_manifest(std::string_view text);

/// Whether a name ends as a template's does, like `app.timer.in` or `cron.j2`.
[[nodiscard]] bool is_template_name(std::string_view name);

}  // namespace cronx::scan
