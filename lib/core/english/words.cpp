#include "core/english/words.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "core/text/ascii.hpp"
#include "core/text/text.hpp"
#include "core/text/words.hpp"
#include "core/time/names.hpp"

namespace cronx::english {
namespace {

using Kind = Word::Kind;

// In each row the first spelling is the meaning of all.
constexpr std::string_view plain_words =
    "every each|per|a an|the|at @|on|in|of|during throughout|from|between|to through thru till til "
    "until - – "
    "—|"
    "and & + plus ;|or|also|,|/|... …|except excluding|but|not|only|when if|it it's|is falls|that "
    "which|has|"
    "those|other alternate alternating|odd|even|numbered|last final|penultimate|next|nearest "
    "closest|before|"
    "after|past|half|starting beginning start|ending|end|top|noon midday|midnight|am a.m|pm p.m|"
    "o'clock oclock o’clock|morning mornings|afternoon afternoons|evening evenings|night "
    "nights|nightly|"
    "weekday weekdays workday workdays|weekend weekends|business working work "
    "office|once|twice|thrice|"
    "times x|time|all|single|sharp|inclusive|startup reboot boot|counted|unix|epoch|run "
    "runs|everyday|"
    "system|minutely|hourly|daily|weekly|monthly|quarterly|yearly annually|fortnight "
    "fortnightly|(|)";

// In the order of Unit.
constexpr std::string_view unit_words =
    "second seconds sec secs s|minute minutes min mins m|hour hours hr hrs h|day days d date dates|"
    "week weeks wk wks|month months|quarter quarters|year years yr yrs";

// From 0 to 19, then the tens.
constexpr std::string_view number_words =
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|"
    "sixteen|"
    "seventeen|eighteen|nineteen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety";
constexpr std::string_view ordinal_words =
    "|first||third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth|thirteenth|"
    "fourteenth|"
    "fifteenth|sixteenth|seventeenth|eighteenth|nineteenth|twentieth|thirtieth";

struct Hopeless {
  std::string_view spellings;
  std::string_view why;
};

constexpr std::array<Hopeless, 8> hopeless_words{{
    {"for",
     "cron cannot stop after a while, so it cannot express {}; give a first and a last time"},
    {"holiday holidays easter christmas thanksgiving",
     "cron knows no holidays, so give dates in place of {}"},
    {"sunrise sunset dawn dusk", "cron cannot follow the sun, so give a time in place of {}"},
    {"today tomorrow tonight yesterday now", "cron has no starting point, so it cannot express {}"},
    {"biweekly bimonthly biannually", "{} has two meanings; name the days or the months"},
    {"ms millisecond milliseconds", "cron counts whole seconds, so it cannot express {}"},
    {"est edt cst cdt mst mdt pst pdt cet cest bst ist jst aest et pt eastern central pacific",
     "{} does not name one zone; use a name such as America/New_York"},
    {"*",
     "{} belongs in a cron expression; this reads English, such as \"every weekday at 9:30am\""},
}};

using Vocabulary = std::map<std::string, Word, std::less<>>;

void add_rows(Vocabulary& words, Kind kind, std::string_view rows) {
  int row_number = 0;
  for (const std::string_view row : split(rows, '|')) {
    const int value = kind != Kind::plain && row_number > 20 ? (row_number - 18) * 10 : row_number;
    for (const std::string_view spelling : split(row, ' '))
      if (!spelling.empty())
        words[std::string{spelling}] = {kind, row.substr(0, row.find(' ')), value};
    ++row_number;
  }
}

const Vocabulary& vocabulary() {
  static const Vocabulary all = [] {
    Vocabulary words;
    add_rows(words, Kind::plain, plain_words);
    add_rows(words, Kind::unit, unit_words);
    add_rows(words, Kind::number, number_words);
    add_rows(words, Kind::ordinal, ordinal_words);
    add_rows(words, Kind::weekday, "||tues|weds|thur thurs");
    add_rows(words, Kind::month, "|||||||||sept");
    add_rows(words, Kind::zone, "utc gmt");
    for (int day = 0; day < 7; ++day) {
      const std::string name = lowered(weekday_names[day]);
      words[name] = words[name + 's'] = words[name.substr(0, 3)] = {Kind::weekday, {}, day};
    }
    for (int month = 1; month <= 12; ++month) {
      const std::string name = lowered(month_names[month - 1]);
      words[name] = words[name.substr(0, 3)] = {Kind::month, {}, month};
    }
    return words;
  }();
  return all;
}

bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool is_zone_character(char c) {
  return is_letter(c) || is_digit(c) || std::string_view{"/_+-:"}.find(c) != std::string_view::npos;
}

}  // namespace

class Words::Splitter {
public:
  explicit Splitter(Words& words) : owner_(words), words_(words.words_), text_(words.phrase_) {}

  void run() {
    while (at_ < text_.size()) {
      if (is_line_end(here()) || is_full_stop()) {
        ++at_;
      } else if (const std::size_t blank = blank_at(text_, at_); blank != 0) {
        at_ += blank;
      } else if (at_point_five()) {
        for (const std::string_view word : {"and", "a", "half"})
          words_.push_back({Kind::plain, word, 0, 0, {at_, 2}});
        at_ += 2;
      } else {
        const std::size_t start = at_;
        Word word = read();
        word.span = {start, at_ - start};
        add(word);
      }
    }
    words_.push_back({.span = {text_.size(), 0}});
  }

private:
  char here(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  std::string_view rest() const { return text_.substr(at_); }

  /// After an abbreviation, or at the end.
  bool is_full_stop() const {
    return here() == '.' && here(1) != '.' && at_ > 0 &&
           (is_letter(text_[at_ - 1]) || at_ + 1 == text_.size());
  }

  /// As in "1.5 hours". With two digits after the point, it is a time of day.
  bool at_point_five() const {
    return rest().starts_with(".5") && !is_digit(here(2)) && at_ > 0 && is_digit(text_[at_ - 1]);
  }

  template <class Test>
  std::size_t length_of(Test test, std::size_t from = 0) const {
    std::size_t length = from;
    while (test(here(length))) ++length;
    return length;
  }

  Word read() {
    if (is_digit(here())) return read_number();
    if (here() == ':' && is_digit(here(1))) {
      ++at_;
      return {.kind = Kind::mark, .value = read_digits()};
    }
    if (const std::size_t length = zone_length(); length != 0) {
      at_ += length;
      return {.kind = Kind::zone};
    }
    const Span span{at_, word_length()};
    at_ += span.length;
    const auto found = vocabulary().find(lowered(span.in(text_)));
    if (found == vocabulary().end()) refuse_unknown(span);
    return found->second;
  }

  std::size_t word_length() const {
    if (rest().starts_with("...")) return 3;
    if (!is_ascii(here())) return length_of([](char c) { return !is_ascii(c); });
    if (!is_letter(here())) return 1;
    if (here(1) == '.' && to_lower(here(2)) == 'm') return 3;
    const std::size_t letters = length_of(is_letter);
    const std::string_view after = rest().substr(letters);
    const std::size_t apostrophe = after.starts_with('\'') ? 1 : after.starts_with("’") ? 3 : 0;
    return length_of(is_letter, letters + apostrophe);
  }

  /// `Asia/Kolkata`, `UTC+05:30`, or any other name in brackets. 0 for what is no zone.
  std::size_t zone_length() const {
    const std::size_t letters = length_of(is_letter);
    if (letters == 0) return 0;
    const std::size_t length = length_of(is_zone_character);
    const auto known = vocabulary().find(lowered(rest().substr(0, letters)));
    if (known != vocabulary().end()) return known->second.is(Kind::zone) ? length : 0;
    const bool bracketed = at_ > 0 && text_[at_ - 1] == '(' && here(length) == ')';
    return here(letters) == '/' || bracketed ? length : 0;
  }

  int read_digits() {
    const Span span{at_, length_of(is_digit)};
    if (span.length > 9) owner_.refuse(span, "{} is too large");
    int value = 0;
    for (; at_ < span.end(); ++at_) value = value * 10 + (here() - '0');
    return value;
  }

  Word read_number() {
    const std::size_t start = at_;
    Word word{.kind = Kind::number, .digits = static_cast<int>(length_of(is_digit))};
    word.value = read_digits();
    const auto sixtieths_follow = [&] {
      return (here() == ':' || here() == '.') && length_of(is_digit, 1) == 3;
    };
    if (word.digits <= 2 && sixtieths_follow()) {
      word.kind = Kind::clock;
      for (int part = 0; part < 2; ++part) {
        word.value *= 100;
        if (!sixtieths_follow()) continue;
        ++at_;
        word.value += read_digits();
      }
    }
    const bool is_length = !words_.empty() && words_.back().is("every") && at_point_five();
    if ((here() == ':' || here() == '.') && is_digit(here(1)) && !is_length) {
      owner_.refuse({start, at_ - start + length_of(is_digit, 1)},
                    "{} is neither a whole number nor a time such as 9:05");
    }
    if (here() == '/' && is_digit(here(1))) {
      owner_.refuse({start, at_ - start + length_of(is_digit, 1)},
                    "{} is read differently in different countries; name the month");
    }
    const std::string ending = lowered(rest().substr(0, length_of(is_letter)));
    if (word.is(Kind::number) &&
        (ending == "st" || ending == "nd" || ending == "rd" || ending == "th")) {
      word.kind = Kind::ordinal;
      at_ += 2;
    }
    return word;
  }

  bool is_hyphen(const Word& word) const { return word.span.in(text_) == "-"; }

  /// Adds `word`, or joins it to the words before it where together they are one.
  void add(Word word) {
    const bool hyphenated = words_.size() > 1 && is_hyphen(words_.back());
    if (words_.empty()) return words_.push_back(word);
    // In "3rd-to-last", the hyphens round "to" say nothing more.
    if (word.is("to") && words_.back().is("to") && is_hyphen(word) != is_hyphen(words_.back()) &&
        words_.back().span.end() == word.span.offset) {
      words_.back() = is_hyphen(word) ? words_.back() : word;
      return;
    }
    Word& before = words_[words_.size() - (hyphenated ? 2 : 1)];
    const bool after_tens = before.is(Kind::number) && before.digits == 0 && before.value >= 20 &&
                            before.value % 10 == 0;
    if (after_tens && hyphenated && word.is(Unit::second))
      word = {Kind::ordinal, {}, 2, 0, word.span};
    if (after_tens && word.is_any(Kind::number, Kind::ordinal) && word.digits == 0 &&
        word.value < 10) {
      word.value += before.value;
    } else if (word.is(Unit::day) && before.is_any("business", Unit::week)) {
      word = {Kind::plain, "weekday", 0, 0, word.span};
    } else if ((before.is("weekend") && word.is(Unit::day)) ||
               (before.is_any("odd", "even") && word.is("numbered"))) {
      word = {before.kind, before.meaning, 0, 0, word.span};
    } else {
      if (hyphenated && before.is_any("half", Unit::quarter)) words_.pop_back();
      return words_.push_back(word);
    }
    word.span = {before.span.offset, word.span.end() - before.span.offset};
    before = word;
    if (hyphenated) words_.pop_back();
  }

  [[noreturn]] void refuse_unknown(Span span) const {
    const std::string spelling = lowered(span.in(text_));
    for (const Hopeless& row : hopeless_words)
      for (const std::string_view hopeless : split(row.spellings, ' '))
        if (spelling == hopeless) owner_.refuse(span, row.why);
    std::vector<std::string_view> candidates;
    for (const auto& entry : vocabulary())
      if (entry.first.size() > 2 && is_letter(entry.first[0])) candidates.emplace_back(entry.first);
    const auto likely = spelling.size() > 2 ? closest(spelling, candidates) : std::nullopt;
    owner_.refuse(span, "unknown word {}", likely.value_or(""));
  }

  const Words& owner_;
  std::vector<Word>& words_;
  std::string_view text_;
  std::size_t at_ = 0;
};

Words::Words(std::string_view phrase) : phrase_(phrase) { Splitter{*this}.run(); }

const Word& Words::at(std::size_t position) const {
  return words_[std::min(position, words_.size() - 1)];
}

const Word& Words::take() {
  const Word& word = peek();
  if (!word.is(Kind::end)) ++position_;
  return word;
}

bool Words::skip_all(std::initializer_list<std::string_view> plain) {
  const std::size_t start = position_;
  return std::all_of(plain.begin(), plain.end(),
                     [&](std::string_view word) { return skip(word); }) ||
         back_to(start);
}

bool Words::back_to(std::size_t position) {
  position_ = position;
  return false;
}

Span Words::since(std::size_t position) const {
  const Span first = words_[position].span;
  return position_ > position ? Span{first.offset, words_[position_ - 1].span.end() - first.offset}
                              : first;
}

void Words::refuse_pair(Span earlier, Span span) const {
  refuse(span, "{} does not go with " + in_quotes(text(earlier)));
}

void Words::refuse(Span span, std::string_view message, std::string_view replacement) const {
  std::string said{message};
  if (const std::size_t at = said.find("{}"); at != std::string::npos)
    said.replace(at, 2, in_quotes(text(span)));
  throw ParseError{said, phrase_, span,
                   replacement.empty() ? "" : replaced(phrase_, span, replacement)};
}

}  // namespace cronx::english
