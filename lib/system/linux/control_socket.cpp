// Each callback here takes one client or a few messages, so that no flood keeps the loop from its
// timers.

#include "system/linux/control_socket.hpp"

#include <sys/socket.h>

#include <deque>
#include <utility>

#include "system/linux/checked.hpp"
#include "system/linux/process_limit.hpp"
#include "system/runner_sockets.hpp"

namespace cronx::sys {
namespace {

class LoopChannel final : public Channel {
public:
  LoopChannel(EventLoop& loop, MessageSocket socket)
      : socket_(std::move(socket)),
        reading_(loop, socket_.descriptor(), [this] { receive(); }),
        writing_(loop, socket_.descriptor(), [this] { flush(); }) {}

  void start(Handlers handlers) override { handlers_ = std::move(handlers); }

  void send(std::string message) override {
    backlog_ += message.size();
    waiting_.push_back(std::move(message));
    writing_.set_enabled(true);
  }

  std::size_t backlog() const override { return backlog_; }

private:
  static constexpr int messages_in_a_turn = 32;

  void receive() {
    if (const std::optional<std::string> message = socket_.try_receive()) {
      handlers_.on_message(*message);
    } else if (socket_.is_closed()) {
      close();
    }
  }

  void flush() {
    for (int count = 0; count < messages_in_a_turn && !waiting_.empty(); ++count) {
      if (!socket_.try_send(waiting_.front())) break;
      backlog_ -= waiting_.front().size();
      waiting_.pop_front();
    }
    if (socket_.is_closed()) {
      close();
    } else if (waiting_.empty()) {
      writing_.set_enabled(false);
      handlers_.on_drained();
    }
  }

  void close() {
    reading_.set_enabled(false);
    writing_.set_enabled(false);
    handlers_.on_closed();
  }

  MessageSocket socket_;
  ReadWatch reading_;
  WriteWatch writing_;
  Handlers handlers_;
  std::deque<std::string> waiting_;
  std::size_t backlog_ = 0;
};

class LoopControlSocket final : public ControlSocket {
public:
  LoopControlSocket(EventLoop& loop, Handler on_client)
      : loop_(loop),
        on_client_(std::move(on_client)),
        socket_(open_runner_socket()),
        watch_(loop, socket_.get(), [this] { accept_one(); }),
        resume_timer_(loop, [this] { watch_.set_enabled(true); }) {}

  std::size_t capacity() const override { return share_of_descriptors(64); }

private:
  void accept_one() {
    Descriptor accepted{accept4(socket_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC)};
    if (accepted) {
      MessageSocket client{std::move(accepted)};
      if (is_from_owner(client))
        on_client_(std::make_unique<LoopChannel>(loop_, std::move(client)));
    } else if (errno != EAGAIN && errno != ECONNABORTED) {
      // With no descriptor to spare, the client stays in line and the socket stays readable.
      watch_.set_enabled(false);
      resume_timer_.set_after(std::chrono::milliseconds{100});
    }
  }

  EventLoop& loop_;
  Handler on_client_;
  Descriptor socket_;
  ReadWatch watch_;
  LoopTimer resume_timer_;
};

}  // namespace

std::unique_ptr<ControlSocket> listen_for_owner(EventLoop& loop, ControlSocket::Handler on_client) {
  return std::make_unique<LoopControlSocket>(loop, std::move(on_client));
}

}  // namespace cronx::sys
