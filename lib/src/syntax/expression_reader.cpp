#include "syntax/expression_reader.hpp"

#include <cronx/time.hpp>

#include "syntax/field_reader.hpp"

namespace cronx {

std::optional<std::string_view> zone_in_prefix(std::string_view word) {
  const std::size_t equals = word.find('=');
  if (equals == std::string_view::npos) return std::nullopt;
  const std::string_view name = word.substr(0, equals);
  if (!equal_ignoring_case(name, "CRON_TZ") && !equal_ignoring_case(name, "TZ")) return std::nullopt;
  return unquote(word.substr(equals + 1));
}

/// One reading of one expression. Every function that returns false has set the fault.
class ExpressionReader::Pass {
public:
  Pass(std::string_view text, const ParseOptions& options, Schedule& schedule, Syntax* syntax)
      : options_(options),
        schedule_(schedule),
        context_{trim_end(text), &rules_of(options.dialect), options.seed, schedule.fields_, syntax} {}

  Fault fault() const {
    Fault fault = context_.fault;
    fault.dialect = rules().dialect;
    return fault;
  }

  bool read() {
    std::size_t begin = skip_blanks(text(), 0);
    if (begin < text().size() && is_letter(text()[begin]) && !zone_prefix(begin)) return false;
    if (begin == text().size()) return fail(Fault::Kind::empty, {begin, 0});
    if (context_.syntax != nullptr) context_.syntax->body = between(begin, text().size());

    constexpr std::string_view opening = "cron(";
    const bool wrapped = equal_ignoring_case(text().substr(begin, opening.size()), opening);
    if (wrapped) {
      context_.rules = &rules_of(Dialect::aws);
      if (!text().ends_with(')')) return fail(Fault::Kind::unclosed_wrapper, {text().size(), 0});
      context_.text.remove_suffix(1);
      begin += opening.size();
    }
    schedule_.dialect_ = rules().dialect;
    return !wrapped && text()[begin] == '@' ? at_word(word_from(text(), begin)) : fields(begin);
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

  /// Moves `begin` past the prefix, if there is one.
  bool zone_prefix(std::size_t& begin) {
    const Span word = word_from(text(), begin);
    const auto name = zone_in_prefix(word.in(text()));
    if (!name) return true;
    if (!require(Feature::zone_prefix, word)) return false;
    try {
      schedule_.own_zone_ = Zone::named(*name);
    } catch (const ParseError&) {
      return fail(Fault::Kind::bad_zone, span_of(*name, text()));
    }
    begin = skip_blanks(text(), word.end());
    return true;
  }

  bool at_word(Span span) {
    const std::string_view word = span.in(text());
    const auto is = [&](std::string_view known) { return equal_ignoring_case(word, known); };
    const auto allowed = [&](Feature feature) {
      return require(Feature::words, span) && require(feature, span) &&
             (word == lowered(word) || require(Feature::words_in_any_case, span));
    };
    if (is("@every")) return allowed(Feature::every_word) && interval(word_from(text(), span.end()));
    if (is("@reboot")) {
      schedule_.kind_ = Schedule::Kind::reboot;
      return allowed(Feature::reboot_word) && ends_at(span.end());
    }
    for (const NamedExpression& named : named_expressions) {
      if (!is(named.word)) continue;
      if (!allowed(is("@midnight") ? Feature::midnight_word : Feature::words) || !ends_at(span.end()))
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
    try {
      const auto duration = parse_duration(word.in(text()));
      schedule_.kind_ = Schedule::Kind::interval;
      schedule_.interval_ = std::chrono::floor<std::chrono::seconds>(duration);
      if (duration.count() > 0 && schedule_.interval_ == duration) return ends_at(word.end());
    } catch (const ParseError&) {
      // diagnose() asks again for the reason.
    }
    return fail(Fault::Kind::bad_interval, word);
  }

  template <Field field>
  bool read_field(Span word, FieldSpelling& spelling) {
    if (context_.syntax != nullptr) context_.syntax->fields[static_cast<std::size_t>(field)] = word;
    FieldReader<field> reader{context_, word};
    const bool valid = reader.read();
    spelling = reader.spelling();
    return valid;
  }

  bool fields(std::size_t begin) {
    std::array<Span, 8> words;
    std::size_t count = 0;
    for (std::size_t position = begin; count < words.size(); position = words[count++].end()) {
      words[count] = word_from(text(), position);
      if (words[count].length == 0) break;
    }
    const bool seven = count == 7 && rules().has(Feature::seven_fields);
    const bool with_seconds = seven || (count == 6 && rules().has(Feature::six_with_seconds));
    const bool with_year = seven || (count == 6 && rules().has(Feature::six_with_year));
    if (!with_seconds && !with_year && !(count == 5 && rules().has(Feature::five_fields))) {
      return fail(Fault::Kind::field_count, between(begin, text().size()));
    }

    const std::span five = std::span{words}.subspan(with_seconds ? 1 : 0);
    FieldSpelling minute, hour, date, weekday, unused;
    if ((with_seconds && !read_field<Field::second>(words[0], unused)) ||
        !read_field<Field::minute>(five[0], minute) || !read_field<Field::hour>(five[1], hour) ||
        !read_field<Field::day_of_month>(five[2], date) || !read_field<Field::month>(five[3], unused) ||
        !read_field<Field::day_of_week>(five[4], weekday) ||
        (with_year && !read_field<Field::year>(five[5], unused))) {
      return false;
    }

    if (rules().both_days == BothDays::one_must_be_question && date.is_question == weekday.is_question) {
      return fail(Fault::Kind::needs_one_question,
                  date.holds_star && !weekday.holds_star ? five[2] : five[4]);
    }
    if (rules().dialect == Dialect::cron && with_seconds && date.is_question && weekday.holds_number &&
        quartz_reads_other_days(five[4])) {
      return fail(Fault::Kind::ambiguous_weekday, five[4], Field::day_of_week);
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

  bool quartz_reads_other_days(Span word) const {
    Fields theirs;
    FieldContext context{text(), &rules_of(Dialect::quartz), {}, theirs, nullptr};
    return FieldReader<Field::day_of_week>{context, word}.read() &&
           theirs.weekdays != schedule_.fields_.weekdays;
  }

  void set_daylight_saving(bool fixed_time) {
    const DstRule fixed{options_.dst_gap.value_or(rules().fixed_time_dst.gap),
                        options_.dst_repeat.value_or(rules().fixed_time_dst.repeat)};
    schedule_.fixed_time_ = fixed_time;
    schedule_.dst_rule_ = fixed_time ? fixed : rules().other_dst;
  }

  const ParseOptions& options_;
  Schedule& schedule_;
  FieldContext context_;
};

std::optional<Fault> ExpressionReader::read(std::string_view text, const ParseOptions& options,
                                            Schedule& schedule, Syntax* syntax) {
  if (text.size() > max_expression_bytes) return Fault{Fault::Kind::too_long};
  Pass pass{text, options, schedule, syntax};
  if (pass.read()) return std::nullopt;
  return pass.fault();
}

}  // namespace cronx
