#include "runner/control/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <ranges>

#include "core/text/text.hpp"

namespace cronx::control {
namespace {

constexpr std::string_view protocol_version = "cronx-jobs-1";
constexpr std::size_t words_for_a_job = 8;

constexpr auto verb_names = name_table<Verb>({{Verb::list, "list"},
                                              {Verb::find, "find"},
                                              {Verb::run, "run"},
                                              {Verb::pause, "pause"},
                                              {Verb::resume, "resume"},
                                              {Verb::log, "log"},
                                              {Verb::failed_log, "failed-log"}});

void append_words(std::string& out, std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) out.append(word) += '\0';
}

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words = split(text, '\0');
  words.pop_back();
  return words;
}

}  // namespace

std::string encode(const Request& request) {
  std::string message;
  append_words(message, {protocol_version, verb_names.name_of(request.verb), request.job});
  return message;
}

std::optional<Request> decode_request(std::string_view message) {
  if (std::ranges::count(message, '\0') != 3) return std::nullopt;
  const std::vector<std::string_view> words = words_in(message);
  const std::optional<Verb> verb = verb_names.value_of(words[1]);
  if (words[0] != protocol_version || !verb) return std::nullopt;
  return Request{*verb, std::string{words[2]}};
}

std::string encode(Reply reply, std::string_view content) {
  return std::string(1, static_cast<char>(reply)).append(content);
}

void append_encoded(std::string& content, const JobStatus& job) {
  append_words(content, {job.name, job_state_names.name_of(job.state),
                         job.is_paused ? "paused" : "", job.next, job.next_for_people});
  if (const auto& run = job.last_run) {
    append_words(content,
                 {fmt::to_string(run->status), run->ended, fmt::to_string(run->age.count())});
  } else {
    append_words(content, {"", "", ""});
  }
}

std::optional<std::vector<JobStatus>> decode_jobs(std::string_view content) {
  const std::vector<std::string_view> all_words = words_in(content);
  if (all_words.size() % words_for_a_job != 0) return std::nullopt;
  std::vector<JobStatus> jobs;
  for (const auto words : all_words | std::views::chunk(words_for_a_job)) {
    const std::optional<JobState> state = job_state_names.value_of(words[1]);
    if (!state) return std::nullopt;
    JobStatus& job = jobs.emplace_back(std::string{words[0]}, *state, !words[2].empty(),
                                       std::string{words[3]}, std::string{words[4]});
    if (const auto status = whole_number(words[5])) {
      job.last_run = {static_cast<int>(*status), std::string{words[6]},
                      std::chrono::seconds{whole_number(words[7]).value_or(0)}};
    }
  }
  return jobs;
}

}  // namespace cronx::control
