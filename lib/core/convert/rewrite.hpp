#pragma once

// Ways to say the same times as several simpler sets of fields.

#include <chrono>
#include <vector>

#include <cronx/fields.hpp>

namespace cronx {

using Parts = std::vector<Fields>;

/// Other ways to say `fields`, the plainest first. Each has exactly the same days.
std::vector<Parts> rewrites_of(const Fields& fields);

/// Whether some day belongs to two of the parts.
bool overlap(const Parts& parts);

/// The times of `@every` in UTC. Empty unless the interval divides a week.
Parts interval_as_fields(std::chrono::seconds interval);

}  // namespace cronx
