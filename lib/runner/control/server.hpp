#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string_view>

#include "runner/control/protocol.hpp"
#include "runner/job_board.hpp"
#include "runner/runner.hpp"
#include "system/network.hpp"

namespace cronx::runner {

/// The listener that answers `cronx jobs`. It works on the runner's loop, so an answer shows that
/// the loop is alive. It does a little at a time, and never waits for a client.
class ControlServer final : public Listener {
public:
  ControlServer(sys::System& system, sys::Network& network, Runner& runner, const JobBoard& board);

  void on_event(const Event& event) override;
  [[nodiscard]] bool is_delivering() const override;

private:
  using ClientId = std::uint64_t;

  struct Client {
    std::unique_ptr<sys::Channel> channel;
    /// Set until it has made its request.
    std::optional<SteadyTime> must_ask_by;
    /// The jobs that it is being sent, and how many of them it has had.
    JobBoard::Rows listing{};
    std::size_t listed = 0;
    /// The run that it has asked for, or 0.
    FiringId run = 0;
    std::uint64_t lost_bytes = 0;
    bool has_lost_output = false;
    /// It goes when it has taken what it was sent.
    bool is_answered = false;

    void send(control::Reply reply, std::string_view content) const;
    void finish(int status);
    void refuse(std::string_view why);
    void report_lost_output();
  };

  // Connections.
  void listen();
  void admit(std::unique_ptr<sys::Channel> channel);
  void on_message(ClientId id, std::string_view message);
  void on_drained(ClientId id);
  void drop(ClientId id);
  void drop_silent_clients();

  // Requests.
  void answer(Client& client, const control::Request& request);
  control::JobStatus status_of(const JobBoard::Row& row) const;
  void send_status(Client& client, const JobBoard::Row& row) const;
  void list_some(Client& client) const;
  void start_run(Client& client, JobId job);
  void send_log(Client& client, const JobBoard::Row& row, bool failed) const;

  // A run that a client has asked for.
  Client* follower_of(FiringId run);
  void relay(const event::Output& output);
  void pass_on_entry(FiringId run, const Event& event);

  sys::System& system_;
  sys::Network& network_;
  Runner& runner_;
  const JobBoard& board_;
  bool has_tried_to_listen_ = false;
  std::unique_ptr<sys::ControlSocket> socket_;
  std::unique_ptr<sys::Timer> timer_;
  std::map<ClientId, Client> clients_;
  ClientId last_id_ = 0;
};

}  // namespace cronx::runner
