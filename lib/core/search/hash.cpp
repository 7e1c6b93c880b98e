#include <cstdint>
#include <utility>

#include <cronx/schedule.hpp>

namespace cronx {
namespace {

/// Folds values into one hash. The multiplication spreads each value's bits upward, and the shift
/// brings them back down.
class Hasher {
public:
  void add(std::uint64_t value) {
    hash_ = (hash_ ^ value) * 0x9E3779B97F4A7C15;
    hash_ ^= hash_ >> 32;
  }
  void add(ValueSet values) { add(values.bits()); }

  void add(const Fields& fields) {
    for (const ValueSet values :
         {fields.seconds, fields.minutes, fields.hours, fields.months, fields.days.numbered,
          fields.days.from_end, fields.days.nearest_weekday, fields.days.nearest_weekday_from_end,
          fields.weekdays.every, fields.weekdays.last}) {
      add(values);
    }
    for (const ValueSet values : fields.weekdays.nth) add(values);
    add(fields.days.skips_final_sunday);
    add(std::to_underlying(fields.day_rule));
    if (fields.years.is_every_year()) return;
    for (int year = Years::min; year <= Years::max; ++year) {
      if (fields.years.contains(year)) add(year);
    }
  }

  std::size_t result() const { return hash_; }

private:
  std::uint64_t hash_ = 1;
};

}  // namespace
}  // namespace cronx

std::size_t std::hash<cronx::Schedule>::operator()(const cronx::Schedule& schedule) const noexcept {
  cronx::Hasher hasher;
  hasher.add(schedule.fields());
  hasher.add(schedule.interval().count());
  hasher.add(std::hash<std::optional<cronx::Zone>>{}(schedule.own_zone()));
  hasher.add(std::to_underlying(schedule.dst_rule().gap));
  hasher.add(std::to_underlying(schedule.dst_rule().repeat));
  hasher.add(std::to_underlying(schedule.kind()));
  hasher.add(std::to_underlying(schedule.dialect()));
  hasher.add(schedule.is_fixed_time());
  return hasher.result();
}
