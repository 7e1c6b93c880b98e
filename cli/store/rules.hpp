#pragma once

// What claims, holds and results do to a record: the same for every store, and blind to all but the
// record. Each change can be applied again with no further effect, which makes it safe to repeat
// after a lost reply. `store_now` is the store's clock, and `now` a runner's.

#include <chrono>
#include <optional>

#include "store/record.hpp"

namespace cronx::cli::rules {

void define(Record& record, const JobDefinition& job, std::chrono::sys_seconds now,
            StoreTime store_now);
/// The job's latest time up to `now`, if no runner was there for it.
std::optional<std::chrono::sys_seconds> missed_time(const Record& record,
                                                    std::chrono::sys_seconds now,
                                                    StoreTime store_now);

Claim claim(Record& record, const Run& run, ClaimOptions options, StoreTime store_now);
void renew(Record& record, const Run& run, StoreTime store_now);
void finish(Record& record, const Run& run, RunResult result, StoreTime store_now);
void release(Record& record, const Run& run);
void pass_over(Record& record, std::chrono::sys_seconds time, Passed reason, StoreTime store_now);

JobReport report(const Record& record, std::chrono::sys_seconds now, StoreTime store_now);

/// Whether no runner has been seen for so long that the record can go.
bool is_abandoned(const Record& record, StoreTime store_now);

}  // namespace cronx::cli::rules
