#include "store/record.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <limits>
#include <utility>

#include <cronx/time.hpp>

#include "core/syntax/dst_names.hpp"
#include "core/text/text.hpp"

namespace cronx::store {
namespace {

using std::chrono::milliseconds;
using std::chrono::sys_seconds;

constexpr std::string_view magic = "cronx-record ";
constexpr std::string_view absent = "-";

// What a run that is still going adds to its host's name. Every release that knows version 1 takes
// these for part of the name and keeps them, so old and new runners can share a store.
constexpr std::string_view timeout_note = " has-timeout";
constexpr std::string_view process_note = " process=";

std::string host_with_notes(const Run& run) {
  std::string text = run.host;
  if (run.has_timeout) text += timeout_note;
  if (!run.process.empty()) text.append(process_note).append(run.process);
  return text;
}

void take_notes_from_host(Run& run) {
  const std::size_t at = run.host.rfind(process_note);
  if (at != std::string::npos && !run.host.ends_with(process_note)) {
    run.process = run.host.substr(at + process_note.size());
    run.host.resize(at);
  }
  run.has_timeout = run.host.ends_with(timeout_note);
  if (run.has_timeout) run.host.resize(run.host.size() - timeout_note.size());
}

void append_percent_encoded(std::string& out, std::string_view text) {
  for (const char c : text) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                       c == '-' || c == '_' || c == '.';
    if (plain) {
      out += c;
    } else {
      out += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
}

[[noreturn]] void damaged(std::string_view why) {
  throw BadRecord{fmt::format("is damaged: {}", why)};
}

class Writer {
public:
  template <class... Values>
  void line(std::string_view label, const Values&... values) {
    text_ += label;
    (write(values), ...);
    text_ += '\n';
  }

  std::string take() { return std::move(text_); }

private:
  void word(std::string_view text) { (text_ += ' ') += text; }
  void write(std::string_view text) { append_percent_encoded(text_ += ' ', text); }
  void write(std::int64_t number) { word(fmt::format_int{number}.c_str()); }
  void write(milliseconds duration) { write(duration.count()); }
  void write(sys_seconds time) { write(time.time_since_epoch().count()); }
  void write(StoreTime time) { write(time.time_since_epoch()); }
  void write(Dialect dialect) { word(name_of(dialect)); }
  void write(DstGap gap) { word(dst_gap_names.name_of(gap)); }
  void write(DstRepeat repeat) { word(dst_repeat_names.name_of(repeat)); }

  void write(const RunResult& result) {
    write(result.status);
    write(result.duration);
  }

  void write(const RunEntry& entry) {
    write(static_cast<std::int64_t>(entry.run.id));
    write(entry.run.scheduled);
    write(entry.run.started);
    write(host_with_notes(entry.run));
    write(entry.began);
    write(entry.renewed);
    write(entry.result);
  }

  void write(const TimeSet& set) {
    for (const TimeSet::Span& span : set.spans()) {
      write(span.first);
      write(span.last - span.first);
    }
  }
  void write(std::chrono::seconds length) { write(length.count()); }

  template <class Value>
  void write(const std::optional<Value>& value) {
    if (value) {
      write(*value);
    } else {
      word(absent);
    }
  }

  std::string text_;
};

class Reader {
public:
  explicit Reader(std::string_view lines) : lines_(lines) {}

  bool at_end() const { return lines_.empty(); }

  template <class... Values>
  void line(std::string_view label, Values&... values) {
    const std::size_t end = lines_.find('\n');
    if (end == std::string_view::npos || !lines_.starts_with(label)) {
      damaged(fmt::format("the \"{}\" line is missing", label));
    }
    label_ = label;
    words_ = lines_.substr(label.size(), end - label.size());
    lines_.remove_prefix(end + 1);
    (read(values), ...);
    require(words_.empty());
  }

private:
  void require(bool condition) const {
    if (!condition) damaged(fmt::format("the \"{}\" line cannot be read", label_));
  }

  std::string_view word() {
    require(words_.starts_with(' '));
    const std::string_view found = words_.substr(1, words_.find(' ', 1) - 1);
    words_.remove_prefix(found.size() + 1);
    return found;
  }

  std::int64_t number(std::int64_t least, std::int64_t most) {
    const auto value = whole_number(word());
    require(value && *value >= least && *value <= most);
    return value.value_or(0);
  }

  template <class Choice>
  void choose(Choice& choice, std::optional<Choice> named) const {
    require(named.has_value());
    choice = named.value_or(choice);
  }

  // Times are bounded so that no sum of them overflows. Their signs are not, so that nothing a
  // runner with a strange clock writes can make the record unreadable.
  static constexpr std::int64_t most_seconds = 2 * latest_time.time_since_epoch().count();
  std::chrono::seconds seconds() {
    return std::chrono::seconds{number(-most_seconds, most_seconds)};
  }

  void read(milliseconds& span) {
    span = milliseconds{number(-most_seconds * 1000, most_seconds * 1000)};
  }
  void read(sys_seconds& time) { time = sys_seconds{seconds()}; }
  void read(Dialect& dialect) { choose(dialect, dialect_named(word())); }
  void read(DstGap& gap) { choose(gap, dst_gap_names.value_of(word())); }
  void read(DstRepeat& repeat) { choose(repeat, dst_repeat_names.value_of(word())); }

  void read(StoreTime& time) {
    milliseconds since_epoch{};
    read(since_epoch);
    time = StoreTime{since_epoch};
  }

  void read(std::string& text) {
    auto decoded = percent_decoded(word());
    require(decoded.has_value());
    text = std::move(decoded).value_or("");
  }

  void read(RunResult& result) {
    using Limits = std::numeric_limits<int>;
    result.status = static_cast<int>(number(Limits::min(), Limits::max()));
    read(result.duration);
  }

  void read(RunEntry& entry) {
    using Limits = std::numeric_limits<std::int64_t>;
    entry.run.id = static_cast<std::uint64_t>(number(Limits::min(), Limits::max()));
    read(entry.run.scheduled);
    read(entry.run.started);
    read(entry.run.host);
    take_notes_from_host(entry.run);
    read(entry.began);
    read(entry.renewed);
    read(entry.result);
  }

  void read(TimeSet& set) {
    while (!words_.empty()) {
      const sys_seconds first{seconds()};
      require(set.append({first, first + seconds()}));
    }
  }

  template <class Value>
  void read(std::optional<Value>& value) {
    const std::string_view before = words_;
    if (word() == absent) return;
    words_ = before;
    read(value.emplace());
  }

  std::string_view lines_;
  std::string_view label_;
  std::string_view words_;
};

/// The lines before the runs, for reading and for writing.
template <class Stream, class AnyRecord>
void exchange_head(Stream& stream, AnyRecord& record) {
  auto& job = record.job;
  stream.line("name", record.name);
  stream.line("schedule", job.expression, job.dialect, job.seed, job.dst_gap, job.dst_repeat,
              job.zone);
  stream.line("jitter", job.jitter);
  stream.line("until", job.until);
  stream.line("since", record.since);
  stream.line("written", record.written);
  stream.line("claimed", record.claimed);
  stream.line("early", record.claimed_early);
  stream.line("skipped", record.skipped);
  stream.line("paused", record.paused);
}

std::string checksum_line(std::string_view lines) {
  return fmt::format("check {:016x}\n", stable_hash(lines));
}

/// What lies between the version and the checksum.
std::string_view checked_lines(std::string_view text) {
  if (text.size() > max_record_bytes) damaged("it is too large");
  const std::size_t first_end = text.find('\n');
  const bool has_magic = text.starts_with(magic) && first_end != std::string_view::npos;
  const auto version =
      has_magic ? whole_number(text.substr(magic.size(), first_end - magic.size())) : std::nullopt;
  if (!version) damaged("it does not begin with a format version");
  if (*version != record_version) {
    throw BadRecord{fmt::format("has format version {}, and this cronx knows only version {}",
                                *version, record_version)};
  }
  const std::string_view lines = text.substr(0, text.rfind('\n', text.size() - 2) + 1);
  if (lines.empty() || text.substr(lines.size()) != checksum_line(lines))
    damaged("its checksum is wrong");
  return lines.substr(first_end + 1);
}

}  // namespace

std::string sealed(std::string lines) {
  lines += checksum_line(lines);
  return lines;
}

std::string encode_record(const Record& record) {
  Writer writer;
  writer.line(magic.substr(0, magic.size() - 1), record_version);
  exchange_head(writer, record);
  for (const RunEntry& entry : record.runs) writer.line("run", entry);
  return sealed(writer.take());
}

Record decode_record(std::string_view text) {
  Reader reader{checked_lines(text)};
  Record record;
  exchange_head(reader, record);
  while (!reader.at_end()) {
    if (record.runs.size() == max_recorded_runs) damaged("it has too many runs");
    reader.line("run", record.runs.emplace_back());
  }
  return record;
}

std::string key_for(std::string_view name) {
  constexpr std::size_t longest_plain_key = 120;
  std::string key;
  append_percent_encoded(key, name.substr(0, longest_plain_key + 1));
  if (key.size() <= longest_plain_key) return key;
  return fmt::format("{}~{:016x}", key.substr(0, longest_plain_key), stable_hash(name));
}

std::optional<std::string> percent_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] != '%') {
      bytes += text[index];
      continue;
    }
    const std::string_view digits = text.substr(index + 1, 2);
    const auto byte = whole_number(digits, 16);
    if (!byte || digits.size() != 2 || digits[0] == '-') return std::nullopt;
    bytes += static_cast<char>(*byte);
    index += 2;
  }
  return bytes;
}

}  // namespace cronx::store
