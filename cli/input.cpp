#include "input.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "core/os/descriptor.hpp"
#include "core/text/text.hpp"
#include "options.hpp"
#include "output/findings.hpp"
#include "output/output.hpp"

namespace cronx::cli {
namespace {

namespace fs = std::filesystem;

Failure cannot_read(std::string_view name) {
  return Failure{fmt::format("cannot read {}: {}", printable(name), std::strerror(errno))};
}

Failure no_schedule(const Arguments& arguments, std::string_view where) {
  return Failure{fmt::format(
      "no schedule was given{0}. Try:\n\n"
      "  cronx {1} \"*/10 * * * *\"{2}\n  cronx {1} -f my.crontab",
      where, arguments.command_name(), arguments.command_name() == "run" ? " -- ./job.sh" : "")};
}

constexpr std::string_view nowhere_else = ", nothing was piped in, and you have no crontab";

bool readable_within(int descriptor, int milliseconds) {
  pollfd wanted{descriptor, POLLIN, 0};
  return poll(&wanted, 1, milliseconds) != 0;
}

/// Stops as soon as the parser is sure to refuse the text, so that an endless stream is no hang.
std::string read_all(int descriptor, std::string_view name) {
  std::string text;
  std::array<char, 1 << 16> block;
  while (text.size() <= max_crontab_bytes) {
    const ssize_t size = read(descriptor, block.data(), block.size());
    if (size < 0 && (errno == EINTR || (errno == EAGAIN && readable_within(descriptor, -1))))
      continue;
    if (size < 0) throw cannot_read(name);
    const std::string_view part{block.data(), static_cast<std::size_t>(size)};
    text += part;
    if (part.empty() || part.find('\0') != std::string_view::npos) break;
  }
  return text;
}

std::string read_standard_input() {
  if (!readable_within(STDIN_FILENO, 1000))
    tell("waiting for schedules on standard input; or give an expression or -f FILE");
  return read_all(STDIN_FILENO, "standard input");
}

std::string installed_crontab() {
  const std::unique_ptr<FILE, int (*)(FILE*)> listing{
      popen("crontab -l 2>/dev/null </dev/null", "re"), pclose};
  return listing ? read_all(fileno(listing.get()), "your crontab") : "";
}

bool is_blank(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

bool is_system_crontab(const std::string& path) {
  std::error_code ignored;
  const fs::path whole = fs::absolute(path, ignored).lexically_normal();
  return whole == "/etc/crontab" || whole.parent_path() == "/etc/cron.d";
}

/// Undoes what the shell did to an expression with no quotes: each `*` became the names in this
/// folder.
std::string before_expansion(const std::vector<std::string>& operands) {
  std::error_code ignored;
  std::vector<std::string> words;
  std::string_view first_name;
  for (const std::string& operand : operands) {
    const bool is_name =
        !operand.starts_with('.') && fs::exists(fs::symlink_status(operand, ignored));
    if (is_name && first_name.empty()) first_name = operand;
    if (!is_name || operand == first_name) words.push_back(is_name ? "*" : operand);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace

Source expression_source(const Arguments& arguments) {
  const auto& operands = arguments.operands();
  if (operands.empty()) throw no_schedule(arguments, "");
  std::error_code ignored;
  if (operands.size() == 1 && operands[0].find(' ') == std::string::npos &&
      fs::is_regular_file(operands[0], ignored)) {
    throw Failure{
        fmt::format("{0} is a file; to read it as a crontab, use -f {0}", printable(operands[0]))};
  }
  if (operands.size() == 1) return {Source::Kind::expression, "<expression>", operands[0]};

  if (Schedule::try_parse(operands[0], parse_options(arguments))) {
    throw Failure{fmt::format("unexpected \"{}\" after the expression; see cronx {} --help",
                              printable(operands[1]), arguments.command_name())};
  }
  const std::string meant = before_expansion(operands);
  throw Failure{fmt::format(
      "got {} arguments for one expression; put it in quotes, or the shell splits it and "
      "turns * into file names{}",
      operands.size(),
      Schedule::try_parse(meant, parse_options(arguments))
          ? fmt::format("\n  try: cronx {} \"{}\"", arguments.command_name(), printable(meant))
          : "")};
}

Source file_source(const std::string& path, const Arguments& arguments) {
  const bool system = arguments.has(system_option) || is_system_crontab(path);
  const Source::Kind kind = system ? Source::Kind::system_file : Source::Kind::file;
  if (path == "-") return {kind, "<stdin>", read_standard_input()};
  const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!file) throw cannot_read(path);
  return {kind, path, read_all(file.get(), path)};
}

Source find_source(const Arguments& arguments) {
  given_zone(arguments);  // A bad zone is reported before any wait for input.
  const auto path = arguments.value(file_option);
  if (path && !arguments.operands().empty())
    throw Failure{"give an expression or one -f FILE, not both"};
  if (path) return file_source(*path, arguments);
  if (!arguments.operands().empty()) return expression_source(arguments);

  const bool open_input = fcntl(STDIN_FILENO, F_GETFD) >= 0;
  if (open_input && isatty(STDIN_FILENO) == 0) {
    Source piped = file_source("-", arguments);
    if (!is_blank(piped.text)) return piped;
  }
  Source installed{Source::Kind::installed_crontab, "<crontab>", installed_crontab()};
  if (is_blank(installed.text)) throw no_schedule(arguments, nowhere_else);
  return installed;
}

std::optional<Zone> zone_for(const Source& source, const Arguments& arguments) {
  const auto given = given_zone(arguments);
  const bool run_by_system =
      source.kind == Source::Kind::system_file || source.kind == Source::Kind::installed_crontab;
  return run_by_system ? std::nullopt : given;
}

CrontabOptions crontab_options(const Source& source, const Arguments& arguments) {
  return {parse_options(arguments), source.kind == Source::Kind::system_file};
}

Failure unusable(const Source& source, const ParseError& error) {
  return Failure{fmt::format("{}: {}", printable(source.name), error.what())};
}

Input::Input(const Source& source, const Arguments& arguments)
    : name_(source.name),
      given_zone_(given_zone(arguments)),
      default_zone_(zone_for(source, arguments)) {
  if (source.kind == Source::Kind::expression) {
    crontab_.jobs.push_back({Schedule::parse(source.text, parse_options(arguments)), source.text});
    return;
  }
  try {
    crontab_ = Crontab::parse(source.text, crontab_options(source, arguments));
  } catch (const ParseError& error) {
    throw unusable(source, error);
  }
  if (!crontab_.errors.empty()) throw Failure{error_summary(crontab_.errors, name_)};
  if (source.kind == Source::Kind::installed_crontab && jobs().empty()) {
    throw no_schedule(arguments, ", and your crontab has no jobs");
  }
}

bool Input::is_crontab() const { return jobs().size() != 1 || !jobs().front().command.empty(); }

Zone Input::shown_zone() const {
  if (given_zone_) return *given_zone_;
  if (jobs().empty()) return Zone::local();
  const Zone first = zone_of(jobs().front());
  const bool shared = std::all_of(jobs().begin(), jobs().end(),
                                  [&](const Job& job) { return zone_of(job) == first; });
  return shared ? first : Zone::local();
}

}  // namespace cronx::cli
