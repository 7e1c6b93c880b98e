#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "runner/job_spec.hpp"

namespace cronx::runner {

/// For each job of a new version of a crontab, the index of the old job that it carries on from, if
/// any. That is the one with its name, or else its command, or else the line that an edit has
/// turned into it. Two jobs that the user has given different names are never one.
[[nodiscard]] std::vector<std::optional<std::size_t>> match_jobs(
    const std::vector<JobPointer>& old_jobs, const std::vector<JobPointer>& new_jobs);

/// The same by name and command alone, for old jobs that no longer have a place in the file.
[[nodiscard]] std::vector<std::optional<std::size_t>> match_unedited_jobs(
    const std::vector<JobPointer>& old_jobs, const std::vector<JobPointer>& new_jobs);

}  // namespace cronx::runner
