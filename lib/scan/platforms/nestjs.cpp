#include <fmt/format.h>

#include <array>
#include <utility>

#include "core/text/ascii.hpp"
#include "core/text/text.hpp"
#include "scan/platforms/finders.hpp"

namespace cronx::scan {
namespace {

constexpr Platform nestjs_platform{
    .name = "nestjs", .dialect = Dialect::npm_cron, .is_in_utc = false, .has_own_zone_names = true};

/// What the members of CronExpression mean. In a name, `#` is a number and `@` a time of day, and
/// each fills the next `{}`: a time as its minute and then its hour.
constexpr auto constant_shapes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"EVERY_SECOND", "* * * * * *"},
    {"EVERY_#_SECONDS", "*/{} * * * * *"},
    {"EVERY_MINUTE", "* * * * *"},
    {"EVERY_#_MINUTES", "*/{} * * * *"},
    {"EVERY_HOUR", "0 * * * *"},
    {"EVERY_#_HOURS", "0 */{} * * *"},
    {"EVERY_2ND_HOUR", "0 */2 * * *"},
    {"EVERY_2ND_HOUR_FROM_1AM_THROUGH_11PM", "0 1-23/2 * * *"},
    {"EVERY_#_MINUTES_BETWEEN_@_AND_@", "*/{0} {2}-{4} * * *"},
    {"EVERY_DAY_AT_@", "{} {} * * *"},
    {"MONDAY_TO_FRIDAY_AT_@", "{} {} * * 1-5"},
    {"EVERY_WEEK", "0 0 * * 0"},
    {"EVERY_WEEKDAY", "0 0 * * 1-5"},
    {"EVERY_WEEKEND", "0 0 * * 0,6"},
    {"EVERY_1ST_DAY_OF_MONTH_AT_@", "{} {} 1 * *"},
    {"EVERY_2ND_MONTH", "0 0 1 */2 *"},
    {"EVERY_QUARTER", "0 0 1 */3 *"},
    {"EVERY_#_MONTHS", "0 0 1 */{} *"},
    {"EVERY_YEAR", "0 0 1 1 *"},
});

/// Each of these takes what it reads off the front of `name`.
bool take_word(std::string_view& name, std::string_view word) {
  if (!name.starts_with(word)) return false;
  name.remove_prefix(word.size());
  return true;
}

bool take_number(std::string_view& name, std::vector<std::int64_t>& numbers) {
  const std::string_view digits = name.substr(0, name.find_first_not_of("0123456789"));
  numbers.push_back(whole_number(digits).value_or(0));
  return !digits.empty() && digits.size() <= 2 && take_word(name, digits);
}

/// As in `NOON`, `5PM` and `09_30AM`.
bool take_time(std::string_view& name, std::vector<std::int64_t>& numbers) {
  const bool is_noon = take_word(name, "NOON");
  if (is_noon || take_word(name, "MIDNIGHT")) {
    numbers.insert(numbers.end(), {0, is_noon ? 12 : 0});
    return true;
  }
  std::vector<std::int64_t> clock;
  if (!take_number(name, clock) || (take_word(name, "_") && !take_number(name, clock)))
    return false;
  const bool is_afternoon = take_word(name, "PM");
  numbers.insert(numbers.end(),
                 {clock.size() > 1 ? clock[1] : 0, clock[0] % 12 + (is_afternoon ? 12 : 0)});
  return is_afternoon || take_word(name, "AM");
}

std::string expression_of_constant(std::string_view constant) {
  for (const auto& [shape, pattern] : constant_shapes) {
    std::string_view rest = constant;
    std::vector<std::int64_t> numbers;
    const bool fits = std::ranges::all_of(shape, [&](const char& c) {
      if (c == '#') return take_number(rest, numbers);
      return c == '@' ? take_time(rest, numbers) : take_word(rest, {&c, 1});
    });
    numbers.resize(5);
    if (fits && rest.empty())
      return fmt::format(fmt::runtime(pattern), numbers[0], numbers[1], numbers[2], numbers[3],
                         numbers[4]);
  }
  return "";
}

}  // namespace

void find_nestjs(SourceFile& file) {
  constexpr std::string_view constants = "CronExpression.";
  if (!file.has("@Cron(")) return;
  const bool is_imported = file.has("@nestjs/schedule");
  if (!is_imported && !file.has("@nestjs/")) return;
  for (const Call& call : calls_of(file.code(), "Cron")) {
    const Expression time = call.arguments[0];
    if (call.before != "@") continue;
    const Arguments options = call.arguments[1].members();
    Mention details{
        &nestjs_platform,
        {},
        options.named("name").literal(),
        (options.named("timeZone") ? options.named("timeZone") : options.named("utcOffset"))
            .value(),
        options.named("disabled").source() == "true"};
    if (details.name.empty()) details.name = decorated_function(file.code(), call.end);
    if (is_imported && time.source().starts_with(constants))
      details.expression = expression_of_constant(time.source().substr(constants.size()));
    file.add(time.value(), std::move(details));
  }
}

}  // namespace cronx::scan
