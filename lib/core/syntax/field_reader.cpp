#include "core/syntax/field_reader.hpp"

#include "core/text/text.hpp"
#include "core/time/names.hpp"

namespace cronx {

std::span<const std::string_view> value_names(Field field) {
  if (field == Field::month) return month_names;
  if (field == Field::day_of_week) return weekday_names;
  return {};
}

// Users' times depend on this never changing. The mixing is SplitMix64.
int spread(std::string_view seed, Field field, int count) {
  std::uint64_t hash = stable_hash(seed);
  hash += 0x9E3779B97F4A7C15 * (static_cast<std::uint64_t>(field) + 1);
  hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ hash >> 27) * 0x94D049BB133111EB;
  return static_cast<int>((hash ^ hash >> 31) % static_cast<std::uint64_t>(count));
}

std::optional<int> index_of_name(std::string_view letters, Field field) {
  int index = 0;
  for (const std::string_view name : value_names(field)) {
    if (equal_ignoring_case(letters, letters.size() == 3 ? name.substr(0, 3) : name)) return index;
    ++index;
  }
  return std::nullopt;
}

ValueSet wrapped_range(int first, int distance, int step, const Bounds& bounds) {
  ValueSet values;
  for (int value = first; value <= first + distance; value += step)
    values.insert(value > bounds.most ? value - bounds.cycle : value);
  return values;
}

void insert_years(Years& years, int first, int last, int step) {
  for (int year = first; year <= last; year += step) years.insert(year);
}

void note_fault(FieldContext& context, const Fault& fault, bool to_word_end) {
  context.fault = fault;
  std::size_t end = fault.span.end();
  while (to_word_end && end < context.text.size() && blank_at(context.text, end) == 0) ++end;
  context.fault.span = between(fault.span.offset, end);
}

void note_step(Syntax& syntax, const WrittenStep& step) { syntax.steps.push_back(step); }

}  // namespace cronx
