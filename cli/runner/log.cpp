#include "runner/log.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>

#include <cronx/time.hpp>

#include "core/text/text.hpp"

namespace cronx::cli {
namespace {

using namespace std::chrono_literals;

/// The length of `2027-01-03T06:00:00`.
constexpr std::size_t clock_length = 19;

/// In the order of Level.
constexpr std::array<std::string_view, 4> level_names{"info", "info", "warning", "error"};
constexpr std::array level_tones{Tone::cyan, Tone::green, Tone::yellow, Tone::red};

}  // namespace

Log::Log(Outlet& outlet, LogOptions options, Zone zone)
    : outlet_(outlet), options_(options), zone_(zone), terminal_(isatty(STDERR_FILENO) != 0) {}

void Log::write(const Event& event, Loss loss) {
  report_dropped();
  emit(event, loss == Loss::counted);
}

void Log::report_dropped() {
  if (dropped_ == 0 || !outlet_.has_event_room()) return;
  const std::int64_t count = std::exchange(dropped_, 0);
  emit({"dropped",
        Level::failure,
        "",
        fmt::format("{} of the log's lines, while it was not being read", count),
        {{"count", count}}},
       true);
}

void Log::emit(const Event& event, bool limited) {
  if (options_.quiet && event.level != Level::failure) return;
  if (limited && !outlet_.has_event_room()) {
    ++dropped_;
    return;
  }
  const WallTime time = Moment::now().wall;
  outlet_.add_event(options_.json ? json_line(event, time) : text_line(event, time), limited);
  outlet_.flush();
}

std::string Log::text_line(const Event& event, WallTime time) const {
  std::string clock = format_time(std::chrono::floor<std::chrono::seconds>(time), zone_);
  if (terminal_) {
    clock.resize(clock_length);
    clock[clock.find('T')] = ' ';
  }
  const Style& style = options_.style;
  return fmt::format(
      "{} {} {}{}", style.paint(Tone::dim, clock),
      style.paint(level_tones[static_cast<int>(event.level)], fmt::format("{:<8}", event.name)),
      event.job.empty() ? "" : style.paint(Tone::bold, printable(event.job)) + ": ", event.message);
}

std::string Log::json_line(const Event& event, WallTime time) const {
  const auto second = std::chrono::floor<std::chrono::seconds>(time);
  std::vector<JsonMember> members{
      {"time", format_time(second, zone_)
                   .insert(clock_length, fmt::format(".{:03}", (time - second) / 1ms))},
      {"event", std::string{event.name}},
      {"job", nullptr},
      {"level", std::string{level_names[static_cast<int>(event.level)]}}};
  if (!event.job.empty()) members[2].value = event.job;
  members.insert(members.end(), event.details.begin(), event.details.end());
  members.push_back({"message", event.message});
  return json_object(members);
}

}  // namespace cronx::cli
