#include "support/mock_monitor.hpp"

#include <fmt/format.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <array>
#include <csignal>

namespace cronx::test {

MockMonitor::MockMonitor(Settings settings)
    : settings_(std::move(settings)), tls_(nullptr, SSL_CTX_free) {
  if (const Authority* const authority = settings_.authority) {
    authority->issue("monitor", settings_.certified);
    tls_.reset(SSL_CTX_new(TLS_server_method()));
    REQUIRE(SSL_CTX_use_certificate_chain_file(tls_.get(),
                                               (authority->files / "monitor.crt").c_str()) == 1);
    REQUIRE(SSL_CTX_use_PrivateKey_file(tls_.get(), (authority->files / "monitor.key").c_str(),
                                        SSL_FILETYPE_PEM) == 1);
  }
  thread_ = std::jthread{[this] { serve(); }};
}

MockMonitor::~MockMonitor() { shutdown(listener_.socket.get(), SHUT_RDWR); }

std::string MockMonitor::url(std::string_view target, std::string_view host) const {
  return fmt::format("{}://{}:{}{}", tls_ ? "https" : "http", host, listener_.port, target);
}

std::vector<MockMonitor::Request> MockMonitor::requests() const {
  const std::scoped_lock lock{mutex_};
  return requests_;
}

std::vector<MockMonitor::Request> MockMonitor::await(std::size_t count) const {
  wait_until([&] { return requests().size() >= count; });
  return requests();
}

void MockMonitor::serve() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::vector<Descriptor> left_waiting;
  while (Descriptor client{accept4(listener_.socket.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
    if (!handle(client)) left_waiting.push_back(std::move(client));
  }
}

bool MockMonitor::handle(const Descriptor& client) {
  const std::unique_ptr<SSL, void (*)(SSL*)> session{tls_ ? SSL_new(tls_.get()) : nullptr,
                                                     SSL_free};
  if (session && (SSL_set_fd(session.get(), client.get()) != 1 || SSL_accept(session.get()) != 1))
    return true;
  std::string text;
  const auto read_more = [&] {
    std::array<char, 4096> buffer;
    const ssize_t count = session ? SSL_read(session.get(), buffer.data(), buffer.size())
                                  : recv(client.get(), buffer.data(), buffer.size(), 0);
    if (count > 0) text.append(buffer.data(), count);
    return count > 0;
  };
  while (!text.contains("\r\n\r\n")) {
    if (!read_more()) return true;
  }
  const std::string headers = text.substr(0, text.find("\r\n\r\n") + 4);
  constexpr std::string_view length_header = "Content-Length:";
  const std::size_t at = headers.find(length_header);
  const std::size_t length =
      at == std::string::npos ? 0 : std::stoul(headers.substr(at + length_header.size()));
  while (text.size() < headers.size() + length) {
    if (!read_more()) return true;
  }

  const std::size_t target = headers.find(' ') + 1;
  const Request request{headers.substr(0, target - 1),
                        headers.substr(target, headers.find(' ', target) - target), headers,
                        text.substr(headers.size())};
  const std::string status = settings_.reply(request, requests().size());
  {
    const std::scoped_lock lock{mutex_};
    requests_.push_back(request);
  }
  if (status.empty()) return false;
  const std::string reply = fmt::format("HTTP/1.1 {}\r\nContent-Length: 2\r\n\r\nOK", status);
  if (session) {
    SSL_write(session.get(), reply.data(), static_cast<int>(reply.size()));
  } else {
    send_all(client, reply);
  }
  return true;
}

}  // namespace cronx::test
