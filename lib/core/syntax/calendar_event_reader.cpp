#include "core/syntax/calendar_event_reader.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include "core/text/scanner.hpp"
#include "core/text/words.hpp"
#include "core/zone/offset.hpp"

namespace cronx {
namespace {

/// A recursive-descent parser for this grammar:
///
///     event     = (word | [weekdays] [date] [time] | [weekdays] "@" number) [zone]
///     weekdays  = name [(".." | "-") name] {"," name [(".." | "-") name]} [","]
///     date      = [component "-"] component ("-" | "~") component
///     time      = component ":" component [":" component]
///     component = "*" | member {"," member}
///     member    = number [".." number] ["/" number]
///
/// Every function that returns false has set the context's fault.
class EventReader {
public:
  EventReader(FieldContext& context, std::size_t begin)
      : context_(context),
        fields_(context.fields),
        text_(context.text),
        begin_(begin),
        scanner_(text_, begin) {}

  const CalendarEvent& event() const { return event_; }

  bool read() {
    const Span suffix = cut_zone();
    if (context_.syntax != nullptr) context_.syntax->body = between(begin_, text_.size());
    if (!read_body() || !read_zone(suffix)) return false;
    return !fraction_ || fail(Fault::Kind::fraction, *fraction_, Field::second);
  }

private:
  /// Numbers are held in millionths, because seconds may have six decimal places.
  static constexpr std::int64_t one = 1'000'000;

  struct Member {
    Span span{};
    std::int64_t first = 0;
    std::optional<std::int64_t> last{};
    /// Zero if none is written.
    std::int64_t step = 0;
  };

  // The whole

  /// Takes the last word off the text if it can only be meant as a zone, and returns it.
  Span cut_zone() {
    const std::size_t space = text_.rfind(' ');
    if (space == std::string_view::npos || space < begin_) return {};
    const Span word = between(space + 1, text_.size());
    if (!is_letter(text_[word.offset]) && text_[word.offset] != '+') return {};
    text_ = text_.substr(0, space);
    scanner_ = Scanner{text_, begin_};
    return word;
  }

  bool read_zone(Span span) {
    if (span.length == 0) return true;
    const std::string_view name = span.in(context_.text);
    const std::optional<Zone> zone = looks_like_offset(name) ? std::nullopt : Zone::try_named(name);
    if (!zone) {
      // systemd takes those abbreviations that its machine's zone has, such as CEST or PDT.
      const bool may_be_abbreviation =
          name.size() >= 3 && name.size() <= 5 && to_upper(name.back()) == 'T' &&
          std::ranges::all_of(name, is_letter) && !index_of_name(name, Field::day_of_week);
      return fail(may_be_abbreviation ? Fault::Kind::zone_abbreviation : Fault::Kind::bad_zone,
                  span);
    }
    // Any name but UTC is a file's, so its letter case matters.
    const bool is_utc = equal_ignoring_case(name, "UTC") || name == "Etc/UTC";
    if (!is_utc && zone->name() != name) return fail(Fault::Kind::bad_zone, span);
    if (!event_.zone) event_.zone = zone;
    return true;
  }

  bool read_body() {
    if (const NamedExpression* const named = find_word(event_words, text_.substr(begin_))) {
      const Schedule meant = Schedule::parse(named->expression);
      fields_ = meant.fields();
      event_.is_fixed_time = meant.is_fixed_time();
      return true;
    }
    fields_.minutes = fields_.hours = {0};
    if (is_letter(scanner_.peek()) && !read_weekdays()) return false;
    if (scanner_.take('@')) return read_timestamp();
    if (scanner_.done()) return true;
    const bool has_date = !word_from(text_, position()).in(text_).contains(':');
    if (has_date && !read_date()) return false;
    return scanner_.done() || (read_time() && expect_end());
  }

  // Weekdays

  bool read_weekdays() {
    const std::size_t begin = position();
    fields_.weekdays.every = {};
    do {
      if (!read_weekday_range()) return false;
    } while (scanner_.take(',') && !at_word_end());
    note_field(Field::day_of_week, since(begin));
    return end_word();
  }

  bool read_weekday_range() {
    const std::size_t begin = position();
    int first = 0;
    if (!read_weekday(first)) return false;
    int last = first;
    if ((take_dots() || scanner_.take('-')) && !read_weekday(last)) return false;
    if (last < first) return fail(Fault::Kind::reversed_range, since(begin), Field::day_of_week);
    for (int day = first; day <= last; ++day) fields_.weekdays.every.insert(day % 7);
    return true;
  }

  /// The week runs from Monday as 1 to Sunday as 7.
  bool read_weekday(int& day) {
    const std::size_t begin = position();
    const std::string_view letters = scanner_.take_while(is_letter);
    if (letters.empty()) return unexpected();
    const auto index = index_of_name(letters, Field::day_of_week);
    if (!index) return fail(Fault::Kind::unknown_name, since(begin), Field::day_of_week);
    day = *index == 0 ? 7 : *index;
    return true;
  }

  // The date and the time

  /// What follows `@`: one instant, in seconds since 1970.
  bool read_timestamp() {
    using namespace std::chrono;
    const std::size_t begin = position();
    const auto count = scanner_.take_number();
    if (!count) return unexpected();
    const sys_seconds time{seconds{*count}};
    if (time >= sys_days{year{Years::max + 1} / January / 1})
      return fail(Fault::Kind::out_of_range, since(begin), Field::year);
    const year_month_day date{floor<days>(time)};
    const hh_mm_ss clock{time - floor<days>(time)};
    fields_.years.insert(static_cast<int>(date.year()));
    fields_.months = {static_cast<int>(unsigned{date.month()})};
    fields_.days.numbered = {static_cast<int>(unsigned{date.day()})};
    fields_.hours = {static_cast<int>(clock.hours().count())};
    fields_.minutes = {static_cast<int>(clock.minutes().count())};
    fields_.seconds = {static_cast<int>(clock.seconds().count())};
    event_.zone = Zone::utc();
    return expect_end();
  }

  bool read_date() {
    const std::string_view word = word_from(text_, position()).in(text_);
    const auto separators = std::ranges::count(word, '-') + std::ranges::count(word, '~');
    if (separators == 0) return unexpected();
    if (separators > 1 && !(read_component(Field::year) && expect('-'))) return false;
    if (!read_component(Field::month)) return false;
    counts_from_end_ = scanner_.take('~');
    return (counts_from_end_ || expect('-')) && read_component(Field::day_of_month) && end_word();
  }

  bool read_time() {
    return read_component(Field::hour) && expect(':') && read_component(Field::minute) &&
           (!scanner_.take(':') || read_component(Field::second));
  }

  // Components

  bool read_component(Field field) {
    const std::size_t begin = position();
    const bool is_clock = field == Field::hour || field == Field::minute;
    if (scanner_.take('*')) {
      if (field <= Field::hour)
        *plain_values(fields_, field) = field == Field::hour ? all_hours : all_minutes;
      if (is_clock) event_.is_fixed_time = false;
      note_field(field, since(begin));
      return scanner_.peek() != '/' || fail(Fault::Kind::bad_step, since(begin), field);
    }
    std::vector<Member> members;
    do {
      if (!read_member(field, members.emplace_back())) return false;
    } while (scanner_.take(','));
    note_field(field, since(begin));
    // `0/15` is how an event says `*/15`.
    if (is_clock && members.front().first == 0 && members.front().step > 0 && !members.front().last)
      event_.is_fixed_time = false;

    if (ValueSet* const values = plain_values(fields_, field)) *values = {};
    if (field == Field::day_of_month && counts_from_end_) return add_days_from_end(members);
    return std::ranges::all_of(members,
                               [&](const Member& member) { return add_member(field, member); });
  }

  bool read_member(Field field, Member& member) {
    const std::size_t begin = position();
    if (!read_value(field, member.first)) return false;
    if (take_dots() && !read_value(field, member.last.emplace())) return false;
    const bool has_step = scanner_.take('/');
    if (has_step && !read_number(field, member.step)) return false;
    member.span = since(begin);
    if (has_step && member.step == 0) return fail(Fault::Kind::idle_repetition, member.span, field);
    if (!member.last) return true;

    if (*member.last < member.first) return fail(Fault::Kind::reversed_range, member.span, field);
    if (field == Field::second && !has_step && *member.last - member.first < one)
      return fail(Fault::Kind::idle_repetition, member.span, field);
    if (!has_step) member.step = one;
    // The end is checked only after it has been moved back to the last value that the step reaches.
    *member.last -= (*member.last - member.first) % member.step;
    if (*member.last == member.first) member = {member.span, member.first};
    return true;
  }

  bool add_member(Field field, const Member& member) {
    const Bounds bounds = bounds_of(field, *context_.rules);
    const std::int64_t end = (bounds.most + 1) * one;
    if (member.first < bounds.least * one || member.last.value_or(member.first) >= end)
      return fail(Fault::Kind::out_of_range, member.span, field);
    if (member.first + member.step >= end)
      return fail(Fault::Kind::idle_repetition, member.span, field);
    if (member.first % one != 0 || member.step % one != 0) {
      fraction_ = member.span;
      return true;
    }
    const int first = whole(member.first);
    const int step = std::max(whole(member.step), 1);
    const int last = member.step > 0 ? whole(member.last.value_or(bounds.most * one)) : first;
    if (field == Field::year) {
      for (int year = first; year <= last; year += step) fields_.years.insert(year);
    } else {
      *plain_values(fields_, field) |= ValueSet::range(first, last, step);
    }
    if (context_.syntax != nullptr && step > 1)
      context_.syntax->steps.push_back({field, member.span, step, !member.last});
    return true;
  }

  /// `~1` is the last day, and a repetition with no end runs towards it.
  bool add_days_from_end(std::vector<Member>& members) {
    const auto key = [](const Member& member) {
      return std::tuple{member.first, member.last, member.step};
    };
    std::ranges::sort(members, {}, key);
    members.erase(std::ranges::unique(members, {}, key).begin(), members.end());
    for (int index = 0; const Member& member : members) {
      const int first = whole(member.first);
      const int farthest = whole(member.last.value_or(member.first));
      const int step = whole(member.step);
      if (first < 1 || farthest > farthest_from_end(index++))
        return fail(Fault::Kind::too_far_from_end, member.span, Field::day_of_month);
      if (farthest - step < 1)
        return fail(Fault::Kind::idle_repetition, member.span, Field::day_of_month);
      const int nearest = step > 0 && !member.last ? 1 : first;
      for (int day = farthest; day >= nearest; day -= std::max(step, 1))
        fields_.days.from_end.insert(day - 1);
    }
    return true;
  }

  // Tokens

  /// A year of two digits lies between 1970 and 2069.
  bool read_value(Field field, std::int64_t& value) {
    if (!read_number(field, value)) return false;
    if (field == Field::year && value < 100 * one) value += (value < 70 * one ? 2000 : 1900) * one;
    return true;
  }

  bool read_number(Field field, std::int64_t& millionths) {
    const std::size_t begin = position();
    const auto number = scanner_.take_number();
    if (!number) return unexpected();
    // systemd holds a number in an int, and seconds as microseconds.
    if (*number > std::numeric_limits<int>::max() / (field == Field::second ? one : 1))
      return fail(Fault::Kind::out_of_range, since(begin), field);
    millionths = *number * one;
    if (field != Field::second || at_dots() || !scanner_.take('.')) return true;
    const std::string_view digits = scanner_.take_while(is_digit);
    if (digits.empty()) return unexpected();
    std::int64_t place = one;
    for (const char digit : digits.substr(0, 6)) millionths += (digit - '0') * (place /= 10);
    if (digits.size() > 6 && digits[6] >= '5') ++millionths;
    return true;
  }

  static int whole(std::int64_t millionths) { return static_cast<int>(millionths / one); }

  bool at_dots() const { return text_.substr(position()).starts_with(".."); }
  bool take_dots() {
    if (!at_dots()) return false;
    scanner_.move_to(position() + 2);
    return true;
  }

  bool at_word_end() const { return scanner_.done() || scanner_.peek() == ' '; }
  /// Moves to the next word, from what must be the end of one.
  bool end_word() {
    if (!at_word_end()) return unexpected();
    scanner_.take_while([](char c) { return c == ' '; });
    return true;
  }

  bool expect(char c) { return scanner_.take(c) || unexpected(); }
  bool expect_end() { return scanner_.done() || unexpected(); }

  // Places and faults

  std::size_t position() const { return scanner_.position(); }
  Span since(std::size_t begin) const { return between(begin, position()); }

  void note_field(Field field, Span span) const {
    if (context_.syntax != nullptr) context_.syntax->fields[static_cast<std::size_t>(field)] = span;
  }

  bool fail(Fault::Kind kind, Span span, Field field = Field::minute) {
    context_.fault = {kind, span, field};
    return false;
  }

  /// Points at the rest of the word, or at the next one.
  bool unexpected() {
    const Span word = word_from(text_, position());
    return fail(word.length > 0 ? Fault::Kind::unexpected_text : Fault::Kind::missing_value,
                word.length > 0 ? word : between(begin_, text_.size()));
  }

  FieldContext& context_;
  Fields& fields_;
  /// Without the zone.
  std::string_view text_;
  std::size_t begin_;
  Scanner scanner_;
  CalendarEvent event_;
  bool counts_from_end_ = false;
  /// It is reported last, so that it is reported only for an event that systemd takes.
  std::optional<Span> fraction_;
};

}  // namespace

std::optional<CalendarEvent> read_calendar_event(FieldContext& context, std::size_t begin) {
  EventReader reader{context, begin};
  if (!reader.read()) return std::nullopt;
  return reader.event();
}

}  // namespace cronx
