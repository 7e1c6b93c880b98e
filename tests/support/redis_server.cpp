#include "support/redis_server.hpp"

#include <sys/wait.h>

#include <csignal>
#include <stdexcept>
#include <utility>

#include "support/loopback.hpp"

namespace cronx::test {
namespace {

bool has_exited(const Process& process) {
  siginfo_t facts{};
  return waitid(P_PID, process.pid(), &facts, WEXITED | WNOHANG | WNOWAIT) == 0 &&
         facts.si_pid != 0;
}

}  // namespace

RedisServer::RedisServer(Settings settings) : settings_(std::move(settings)) {
  // Another test may take the port first.
  port_ = free_port();
  while (!try_start()) port_ = free_port();
}

std::string RedisServer::url(const std::string& credentials) const {
  return (settings_.tls ? "rediss://" : "redis://") + credentials +
         "127.0.0.1:" + std::to_string(port_);
}

std::string RedisServer::socket_url(const std::string& credentials) const {
  return "unix://" + credentials + socket();
}

void RedisServer::restart() {
  wait_until([&] { return try_start(); });
}

void RedisServer::freeze() { process_.value().freeze(); }

void RedisServer::thaw() { process_.value().signal(SIGCONT); }

std::string RedisServer::ask(const std::vector<std::string>& command) const {
  std::vector<std::string> words{"redis-cli", "-s", socket()};
  words.insert(words.end(), command.begin(), command.end());
  std::string reply = Process{words}.wait().out;
  if (reply.ends_with('\n')) reply.pop_back();
  return reply;
}

/// False if the port is in use.
bool RedisServer::try_start() {
  std::vector<std::string> command{"redis-server", "--bind", "127.0.0.1", "--unixsocket", socket()};
  const auto add = [&](const std::vector<std::string>& words) {
    command.insert(command.end(), words.begin(), words.end());
  };
  add({"--dir", files_.path(), "--save", "", "--port",
       settings_.tls ? "0" : std::to_string(port_)});
  if (settings_.tls) add({"--tls-port", std::to_string(port_), "--tls-auth-clients", "no"});
  if (settings_.persistent) add({"--appendonly", "yes", "--appendfsync", "no"});
  add(settings_.arguments);

  Process& server = process_.emplace(command);
  const auto is_ready = [&] { return contains(server.out(), "eady to accept connections"); };
  wait_until([&] { return is_ready() || has_exited(server); });
  if (is_ready()) return true;
  if (contains(server.out(), "Address already in use")) return false;
  throw std::runtime_error{"redis-server did not start; is it installed?\n" + server.out() +
                           server.err()};
}

}  // namespace cronx::test
