#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <ranges>

#include <cronx/spelling.hpp>

#include "core/text/text.hpp"
#include "scan/platforms/finders.hpp"

namespace cronx::scan {
namespace {

struct CeleryArgument {
  std::string_view name;
  /// Its weekday comes third.
  std::size_t position;
};

/// In the order of cron's fields.
constexpr auto celery_arguments = std::to_array<CeleryArgument>(
    {{"minute", 0}, {"hour", 1}, {"day_of_month", 3}, {"month_of_year", 4}, {"day_of_week", 2}});

std::optional<Objection> celery_limit(std::string_view expression, const Schedule& schedule) {
  const std::vector<WrittenField> fields = written_fields(expression, schedule.dialect());
  if (fields.empty()) return std::nullopt;
  const Span weekdays = fields.back().span;
  const std::size_t seven = weekdays.in(expression).find('7');
  if (seven == std::string_view::npos || weekdays.in(expression).contains("/7"))
    return std::nullopt;
  return Objection{.message = "celery counts weekdays from 0, which is Sunday, to 6",
                   .fix = std::string{expression}.replace(weekdays.offset + seven, 1, "0")};
}

/// Like node-cron, it needs both day fields to match, and has ranges that wrap.
constexpr Platform celery_platform{
    .name = "celery", .dialect = Dialect::node_cron, .object_to = celery_limit};

std::string as_celery_call(std::string_view expression) {
  const std::vector<std::string_view> fields = split(expression, ' ');
  if (fields.size() != celery_arguments.size()) return "";
  std::vector<std::string> arguments;
  for (const auto& [argument, field] : std::views::zip(celery_arguments, fields)) {
    if (field == "*") continue;
    arguments.push_back(whole_number(field) ? fmt::format("{}={}", argument.name, field)
                                            : fmt::format("{}=\"{}\"", argument.name, field));
  }
  return fmt::format("crontab({})", fmt::join(arguments, ", "));
}

/// A string, a number or a list of numbers, as one field. Nothing for anything else.
std::optional<std::string> celery_field(const Expression& argument) {
  if (!argument) return "*";
  if (std::string text = argument.literal(); !text.empty()) {
    std::erase(text, ' ');
    return text;
  }
  std::string text{argument.source().substr(0, 1024)};
  std::erase_if(text, [](char c) { return std::string_view{" \t\r\n"}.contains(c); });
  if (text.starts_with('[') || text.starts_with('(') || text.starts_with('{'))
    text = text.substr(1, text.size() - 2);
  if (text.ends_with(',')) text.pop_back();
  if (text.empty() || text.find_first_not_of("0123456789,") != std::string::npos)
    return std::nullopt;
  return text;
}

/// Empty if any argument is computed.
std::string celery_expression(const Arguments& arguments) {
  std::vector<std::string> fields;
  for (const auto& [name, position] : celery_arguments) {
    const std::optional<std::string> field = celery_field(arguments.get(name, position));
    if (!field) return "";
    fields.push_back(*field);
  }
  return fmt::format("{}", fmt::join(fields, " "));
}

/// What the file sets `timezone` or `CELERY_TIMEZONE` to.
std::optional<Value> celery_zone(const Code& code) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    const bool is_setting =
        code[at] == "CELERY_TIMEZONE" ||
        (code[at] == "timezone" && (code[at - 2] == "conf" || code.token(at).starts_line));
    if (is_setting && code[at + 1] == "=" && at + 2 < code.size())
      return Expression{&code, at + 2, at + 3}.value();
  }
  return std::nullopt;
}

/// For `"name": {..., "schedule": crontab(...)}`, the name.
std::string entry_name(const Code& code, std::size_t index) {
  constexpr std::size_t furthest = 200;
  for (std::size_t at = index; at >= 2 && index - at < furthest; --at) {
    if (code[at] != "{" || code.token(at).next <= index) continue;
    return code[at - 1] == ":" && code.is(at - 2, Token::Kind::string)
               ? std::string{code.name_at(at - 2)}
               : "";
  }
  return "";
}

}  // namespace

void find_celery(SourceFile& file) {
  if (!file.has("crontab") || (!file.has("celery") && !file.has("CELERY"))) return;
  const Code& code = file.code();
  const Mention common{&celery_platform, {}, "", celery_zone(code)};
  for (const Call& call : calls_of(code, "crontab")) {
    if (call.before == "def" || call.before == "class" ||
        (!call.receiver.empty() && call.receiver != "schedules"))
      continue;
    Mention details = common;
    details.name = entry_name(code, call.index);
    details.expression = celery_expression(call.arguments);
    details.respell = as_celery_call;
    file.add(Expression{&code, call.index, call.end}.value(), std::move(details));
  }
  for (const Call& call : calls_of(code, "from_string")) {
    Mention details = common;
    details.name = entry_name(code, call.index);
    if (call.receiver == "crontab") file.add(call.arguments[0].value(), std::move(details));
  }
}

}  // namespace cronx::scan
