#pragma once

// What a word near the start of a job's line can be: a field, a user or a program.

#include <array>
#include <cstddef>
#include <string_view>

#include <cronx/error.hpp>

namespace cronx {

/// The first words of a line, after any zone prefix. Missing ones are empty.
struct LeadingWords {
  static constexpr std::size_t most_fields = 7;

  LeadingWords(std::string_view line, bool system);

  std::array<Span, most_fields + 2> words;
  /// The least and the greatest number of them that the schedule can have.
  std::size_t fewest = 5;
  std::size_t most = most_fields;
};

/// Whether a word is one more field, right or wrong, and not a program's name: `8`, `9L`,
/// `MON-FRY`, `30m`.
bool is_stray_field(std::string_view word, bool after_interval);

/// Whether a word could name an account on some machine.
bool is_user_name(std::string_view word);

/// Whether a command could begin so. An option or an operator needs a program before it.
bool can_begin_command(std::string_view text);

/// What follows cronie's option `-n`, if `command` begins with it. Otherwise all of `command`.
std::string_view without_mail_option(std::string_view command);

}  // namespace cronx
