#include "runner/control/client.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <expected>
#include <ranges>
#include <utility>

#include "core/text/text.hpp"
#include "render/failure.hpp"
#include "runner/job_names.hpp"
#include "system/runner_sockets.hpp"

namespace cronx::control {
namespace {

using Deadline = std::optional<std::chrono::steady_clock::time_point>;

/// For the first reply, and for each one after.
constexpr std::chrono::seconds reply_timeout{2};

Deadline next_deadline() { return std::chrono::steady_clock::now() + reply_timeout; }

/// The error is a line for the user.
std::expected<Answer, std::string> read_answer(sys::RunnerConnection& runner, Deadline deadline,
                                               const Receiver& receiver) {
  const auto problem = [&runner](std::string_view what) {
    return std::unexpected{fmt::format("the runner with pid {} {}", runner.pid, what)};
  };
  Answer answer;
  bool has_replied = false;
  while (true) {
    if (!runner.socket.wait(deadline))
      return problem(fmt::format("has not answered in {} s", reply_timeout.count()));
    const std::optional<std::string> message = runner.socket.try_receive();
    if (!message && !runner.socket.is_closed()) continue;
    if (!message && (has_replied || !deadline)) return problem("went away before it had finished");
    if (!message) return problem("hung up; if it is in a container, run cronx jobs in there");
    has_replied = true;
    if (deadline) deadline = next_deadline();

    const std::string_view content = std::string_view{*message}.substr(1);
    switch (static_cast<Reply>(message->front())) {
      case Reply::out: receiver.on_out(content); continue;
      case Reply::err: receiver.on_err(content); continue;
      case Reply::note: receiver.on_note(printable(content)); continue;
      case Reply::refused: return problem("refused: " + printable(content));
      case Reply::done:
        answer.exit_status = static_cast<int>(whole_number(content).value_or(exit_bad_input));
        return answer;
      case Reply::jobs:
        if (auto jobs = decode_jobs(content)) {
          for (JobStatus& job : *jobs) answer.jobs.emplace_back(std::move(job)).pid = runner.pid;
          continue;
        }
    }
    return problem("gave an answer that this version of cronx cannot read");
  }
}

Failure no_runner(std::optional<int> pid) {
  if (pid)
    return Failure{fmt::format("no runner of yours has the pid {}", *pid), exit_answer_is_no};
  std::string message =
      "you have no runner on this machine or in this container; cronx run starts one";
  const std::vector<pid_t> others = sys::runners_of_other_users();
  if (!others.empty()) {
    message += fmt::format("\nfor another user's, give --pid {}",
                           fmt::join(others | std::views::take(10), " or "));
  }
  return Failure{message, exit_answer_is_no};
}

/// All are asked at once, so that silent ones share one wait.
std::vector<JobStatus> ask_all(const Request& request, std::optional<int> pid,
                               const Receiver& receiver) {
  std::vector<sys::RunnerConnection> runners = sys::connect_to_runners(pid);
  if (runners.empty()) throw no_runner(pid);
  for (sys::RunnerConnection& runner : runners) runner.socket.try_send(encode(request));

  const Deadline deadline = next_deadline();
  std::vector<JobStatus> jobs;
  std::vector<std::string> problems;
  for (sys::RunnerConnection& runner : runners) {
    auto answer = read_answer(runner, deadline, receiver);
    if (answer) {
      jobs.append_range(answer->jobs | std::views::as_rvalue);
    } else {
      problems.push_back(answer.error());
    }
  }
  if (problems.size() == runners.size())
    throw Failure{fmt::format("{}", fmt::join(problems, "\n")), exit_answer_is_no};
  for (const std::string& problem : problems) receiver.on_note(problem);
  return jobs;
}

int runner_of(const std::string& name, std::optional<int> pid, const Receiver& receiver) {
  const std::vector<JobStatus> found = ask_all({Verb::find, name}, pid, receiver);
  if (found.size() == 1) return found.front().pid;
  if (found.size() > 1) {
    throw Failure{fmt::format("{} runners have a job \"{}\"; give --pid {}", found.size(),
                              printable(name),
                              fmt::join(found | std::views::transform(&JobStatus::pid), " or "))};
  }
  Receiver silent = receiver;
  silent.on_note = [](std::string_view) {};
  const std::vector<JobStatus> all = list_jobs(pid, silent);
  const auto names = all | std::views::transform(&JobStatus::name) |
                     std::ranges::to<std::vector<std::string_view>>();
  throw Failure{fmt::format("no runner has a job \"{}\"{}", printable(name),
                            runner::advice_on_name(name, names)),
                exit_answer_is_no};
}

}  // namespace

std::vector<JobStatus> list_jobs(std::optional<int> pid, const Receiver& receiver) {
  return ask_all({Verb::list}, pid, receiver);
}

Answer ask_runner(const Request& request, std::optional<int> pid, const Receiver& receiver) {
  pid = runner_of(request.job, pid, receiver);
  std::vector<sys::RunnerConnection> runners = sys::connect_to_runners(pid);
  if (runners.empty()) throw no_runner(pid);
  runners.front().socket.try_send(encode(request));
  const Deadline deadline = request.verb == Verb::run ? std::nullopt : next_deadline();
  auto answer = read_answer(runners.front(), deadline, receiver);
  if (!answer) throw Failure{answer.error(), exit_answer_is_no};
  return std::move(*answer);
}

}  // namespace cronx::control
