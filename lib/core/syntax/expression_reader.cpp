#include "core/syntax/expression_reader.hpp"

#include <cronx/time.hpp>

#include "core/syntax/field_reader.hpp"

namespace cronx {

std::optional<std::string_view> zone_in_prefix(std::string_view word) {
  const std::size_t equals = word.find('=');
  if (equals == std::string_view::npos) return std::nullopt;
  const std::string_view name = word.substr(0, equals);
  if (!equal_ignoring_case(name, "CRON_TZ") && !equal_ignoring_case(name, "TZ"))
    return std::nullopt;
  return unquote(word.substr(equals + 1));
}

/// One reading of one expression. Every function that returns false has set the fault.
class ExpressionReader::Pass {
public:
  Pass(std::string_view text, const ParseOptions& options, Schedule& schedule, Syntax* syntax)
      : schedule_(schedule),
        context_{trim_end(text), &rules_of(options.dialect), options, schedule.fields_, syntax} {}

  Fault fault() const {
    Fault fault = context_.fault;
    fault.dialect = rules().dialect;
    return fault;
  }

  bool read() {
    const std::size_t begin = skip_blanks(text(), 0);
    if (context_.syntax != nullptr) context_.syntax->body = between(begin, text().size());
    schedule_.dialect_ = rules().dialect;
    const bool opens_with_field =
        begin < text().size() && (text()[begin] == '*' || is_digit(text()[begin]));
    return opens_with_field ? fields(begin) : any_form(begin);
  }

private:
  std::string_view text() const { return context_.text; }
  const DialectRules& rules() const { return *context_.rules; }

  bool fail(Fault::Kind kind, Span span, Field field = Field::minute) {
    context_.fault = {kind, span, field};
    return false;
  }

  bool require(Feature feature, Span span) {
    if (rules().has(feature)) return true;
    context_.fault = {.kind = Fault::Kind::unsupported, .span = span, .feature = feature};
    return false;
  }

  [[gnu::noinline]] bool any_form(std::size_t begin) {
    if (!zone_prefix(begin)) return false;
    if (begin == text().size()) return fail(Fault::Kind::empty, {begin, 0});
    if (text()[begin] == '@') return at_word(word_from(text(), begin));

    constexpr std::string_view opening = "cron(";
    if (!equal_ignoring_case(text().substr(begin, opening.size()), opening)) return fields(begin);
    context_.rules = &rules_of(Dialect::aws);
    schedule_.dialect_ = Dialect::aws;
    if (!text().ends_with(')')) return fail(Fault::Kind::unclosed_wrapper, {text().size(), 0});
    context_.text.remove_suffix(1);
    return fields(skip_blanks(text(), begin + opening.size()));
  }

  /// Moves `begin` past the prefix, if there is one.
  bool zone_prefix(std::size_t& begin) {
    const Span word = word_from(text(), begin);
    const auto name = zone_in_prefix(word.in(text()));
    if (!name) return true;
    if (!require(Feature::zone_prefix, word)) return false;
    schedule_.own_zone_ = Zone::try_named(*name);
    if (!schedule_.own_zone_) return fail(Fault::Kind::bad_zone, span_of(*name, text()));
    begin = skip_blanks(text(), word.end());
    if (context_.syntax != nullptr) context_.syntax->body = between(begin, text().size());
    return true;
  }

  bool at_word(Span span) {
    const std::string_view word = span.in(text());
    const auto is = [&](std::string_view known) { return equal_ignoring_case(word, known); };
    const auto allowed = [&](Feature feature) {
      return require(Feature::words, span) && require(feature, span) &&
             (word == lowered(word) || require(Feature::words_in_any_case, span));
    };
    if (is("@every"))
      return allowed(Feature::every_word) && interval(word_from(text(), span.end()));
    if (is("@reboot")) {
      schedule_.kind_ = Schedule::Kind::reboot;
      return allowed(Feature::reboot_word) && ends_at(span.end());
    }
    for (const NamedExpression& named : named_expressions) {
      if (!is(named.word)) continue;
      if (!allowed(is("@midnight") ? Feature::midnight_word : Feature::words) ||
          !ends_at(span.end()))
        return false;
      const Schedule meant = Schedule::parse(named.expression);
      schedule_.fields_ = meant.fields_;
      set_daylight_saving(meant.fixed_time_);
      return true;
    }
    return fail(Fault::Kind::unknown_word, span);
  }

  bool ends_at(std::size_t position) {
    return position == text().size() ||
           fail(Fault::Kind::trailing_text, between(skip_blanks(text(), position), text().size()));
  }

  bool interval(Span word) {
    const auto duration = try_parse_duration(word.in(text()));
    if (!duration || duration->count() == 0 || duration->count() % 1000 != 0) {
      return fail(Fault::Kind::bad_interval, word);
    }
    schedule_.kind_ = Schedule::Kind::interval;
    schedule_.interval_ = std::chrono::floor<std::chrono::seconds>(*duration);
    return ends_at(word.end());
  }

  struct Layout {
    bool with_seconds = false;
    bool with_year = false;
  };

  struct Spellings {
    FieldSpelling second, minute, hour, date, month, weekday, year;
  };

  /// Moves `position` to the next field.
  template <Field field>
  bool read_field(std::string_view all, std::size_t& position, FieldSpelling& spelling) {
    if (FieldReader<field> lone{context_, all, position, spelling}; lone.read_lone()) [[likely]] {
      position = lone.end();
    } else {
      FieldReader<field> reader{context_, all, position, spelling};
      if (!reader.read()) return false;
      position = reader.end();
    }
    const bool one_space =
        position + 1 < all.size() && all[position] == ' ' && is_visible(all[position + 1]);
    position = one_space ? position + 1 : skip_blanks(all, position);
    return true;
  }

  bool read_fields(std::size_t position, Layout layout, Spellings& spellings) {
    const std::string_view all = text();
    return (!layout.with_seconds || read_field<Field::second>(all, position, spellings.second)) &&
           read_field<Field::minute>(all, position, spellings.minute) &&
           read_field<Field::hour>(all, position, spellings.hour) &&
           read_field<Field::day_of_month>(all, position, spellings.date) &&
           read_field<Field::month>(all, position, spellings.month) &&
           read_field<Field::day_of_week>(all, position, spellings.weekday) &&
           (!layout.with_year || read_field<Field::year>(all, position, spellings.year)) &&
           position == all.size();
  }

  std::optional<Layout> layout_of(std::size_t begin) const {
    int count = 0;
    for (Span word = word_from(text(), begin); word.length > 0 && count < 8;
         word = word_from(text(), word.end()))
      ++count;
    if (count == 5 && rules().has(Feature::five_fields)) return Layout{};
    if (count == 6 && rules().has(Feature::six_with_seconds)) return Layout{.with_seconds = true};
    if (count == 6 && rules().has(Feature::six_with_year)) return Layout{.with_year = true};
    if (count == 7 && rules().has(Feature::seven_fields)) return Layout{true, true};
    return std::nullopt;
  }

  /// Where the fields stand, by Field. Only faults and a Syntax need this.
  [[gnu::noinline]] std::array<Span, 7> places(std::size_t begin, Layout layout) const {
    std::array<Span, 7> spans{};
    for (std::size_t index = layout.with_seconds ? 0 : 1; begin < text().size(); ++index) {
      spans[index] = word_from(text(), begin);
      begin = skip_blanks(text(), spans[index].end());
    }
    return spans;
  }

  Span place_of(Field field, std::size_t begin, Layout layout) const {
    return places(begin, layout)[static_cast<std::size_t>(field)];
  }

  [[gnu::noinline]] bool count_and_read(std::size_t begin, Layout& layout, Spellings& spellings) {
    const auto counted = layout_of(begin);
    if (!counted) return fail(Fault::Kind::field_count, between(begin, text().size()));
    layout = *counted;
    schedule_.fields_ = {};
    spellings = {};
    if (context_.syntax != nullptr) context_.syntax->steps.clear();
    return read_fields(begin, layout, spellings);
  }

  bool fields(std::size_t begin) {
    Layout layout;
    Spellings spellings;
    // Most expressions have five fields, so that is tried before they are counted.
    const bool five = rules().has(Feature::five_fields) && read_fields(begin, {}, spellings);
    if (!five && !count_and_read(begin, layout, spellings)) return false;
    if (context_.syntax != nullptr) context_.syntax->fields = places(begin, layout);

    const auto& [second, minute, hour, date, month, weekday, year] = spellings;
    if (rules().both_days == BothDays::one_must_be_question &&
        date.is_question == weekday.is_question) {
      const Field likely =
          date.holds_star && !weekday.holds_star ? Field::day_of_month : Field::day_of_week;
      return fail(Fault::Kind::needs_one_question, place_of(likely, begin, layout));
    }
    if (layout.with_seconds && date.is_question && weekday.holds_number &&
        rules().dialect == Dialect::cron) {
      const Span word = place_of(Field::day_of_week, begin, layout);
      if (quartz_reads_other_days(word))
        return fail(Fault::Kind::ambiguous_weekday, word, Field::day_of_week);
    }
    schedule_.fields_.day_rule =
        asks_for_both(date) || asks_for_both(weekday) ? DayRule::both : DayRule::either;
    set_daylight_saving(!minute.begins_with_star && !hour.begins_with_star);
    return true;
  }

  bool asks_for_both(const FieldSpelling& day) const {
    switch (rules().both_days) {
      case BothDays::if_one_begins_with_star: return day.begins_with_star || day.plus;
      case BothDays::if_one_holds_star: return day.holds_star;
      case BothDays::if_one_holds_star_or_step_1: return day.holds_star || day.holds_star_step_1;
      case BothDays::always:
      case BothDays::one_must_be_question: break;
    }
    return true;
  }

  [[gnu::noinline]] bool quartz_reads_other_days(Span word) const {
    Fields theirs;
    FieldSpelling spelling;
    FieldContext context{text(), &rules_of(Dialect::quartz), context_.options, theirs, nullptr};
    return FieldReader<Field::day_of_week>{context, text(), word.offset, spelling}.read() &&
           theirs.weekdays != schedule_.fields_.weekdays;
  }

  void set_daylight_saving(bool fixed_time) {
    schedule_.fixed_time_ = fixed_time;
    schedule_.dst_rule_ = fixed_time ? rules().fixed_time_dst : rules().other_dst;
    if (!fixed_time) return;
    if (context_.options.dst_gap) schedule_.dst_rule_.gap = *context_.options.dst_gap;
    if (context_.options.dst_repeat) schedule_.dst_rule_.repeat = *context_.options.dst_repeat;
  }

  Schedule& schedule_;
  FieldContext context_;
};

const Schedule& ExpressionReader::blank() {
  static constexpr Schedule schedule;
  return schedule;
}

// The usual path is one function. What is rare is marked noinline, and stays out of it.
[[gnu::flatten]] std::optional<Fault> ExpressionReader::read(std::string_view text,
                                                             const ParseOptions& options,
                                                             Schedule& schedule, Syntax* syntax) {
  if (text.size() > max_expression_bytes) return Fault{Fault::Kind::too_long};
  Pass pass{text, options, schedule, syntax};
  if (pass.read()) return std::nullopt;
  return pass.fault();
}

}  // namespace cronx
