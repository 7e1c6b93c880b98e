#pragma once

#include <cronx/fields.hpp>

namespace cronx {

/// The plain values of any field but the year, without the days of `L`, `W` and `#`.
inline ValueSet values_of(const Fields& fields, Field field) {
  switch (field) {
    case Field::second: return fields.seconds;
    case Field::minute: return fields.minutes;
    case Field::hour: return fields.hours;
    case Field::day_of_month: return fields.days.numbered;
    case Field::month: return fields.months;
    default: return fields.weekdays.every;
  }
}

}  // namespace cronx
