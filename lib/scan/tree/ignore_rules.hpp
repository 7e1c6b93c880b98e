#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cronx::scan {

/// The patterns of one .gitignore, with those of the folders above it. It never changes, so threads
/// can share it.
class IgnoreRules {
public:
  using Pointer = std::shared_ptr<const IgnoreRules>;

  /// `folder` is where the file is, with a slash at its end. `outer` may be null.
  IgnoreRules(std::string_view text, std::string_view folder, Pointer outer);

  /// `path` begins with that folder.
  [[nodiscard]] bool ignores(const std::string& path, bool is_folder) const;

private:
  struct Pattern {
    /// One that matches a name at any depth has only that name here.
    std::vector<std::string> parts;
    bool is_anchored;
    bool is_negated;
    bool needs_folder;

    [[nodiscard]] bool matches(const std::vector<std::string>& names) const;
  };

  std::vector<Pattern> patterns_;
  std::size_t folder_length_;
  Pointer outer_;
};

}  // namespace cronx::scan
