// A request waits for a turn at its server, then for the server's addresses, and then tries those
// one after another. Each server has its own line, so a slow one holds up no other.

#include "system/net/http_client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <utility>

#include "system/linux/process_limit.hpp"
#include "system/linux/threads.hpp"
#include "system/linux/worker.hpp"
#include "system/net/address.hpp"
#include "system/net/http_exchange.hpp"

namespace cronx::sys {
namespace {

constexpr std::size_t most_connections = 96;
/// One server gets this fraction of them.
constexpr std::size_t shares_of_connections = 3;
constexpr std::size_t most_addresses_tried = 3;
constexpr int most_redirects = 5;
/// Reading the authorities is slow, so requests share them. After this they are read again.
constexpr std::chrono::minutes authorities_lifetime{1};

bool is_redirect(int status) {
  return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
}

HttpClient::Result result_for(int status) {
  if (status >= 200 && status < 300) return {};
  return std::unexpected{HttpFailure{fmt::format("the answer was HTTP status {}", status),
                                     status >= 500 || status == 408 || status == 429}};
}

/// A request may hold secrets, so it goes to no other host, and never from TLS to plain text.
std::expected<HttpRequest, std::string> redirected(HttpRequest request, const HttpReply& reply) {
  std::optional<Url> url = request.url.resolve(reply.location);
  if (!url) return std::unexpected{"it redirects to no valid URL"};
  if (url->host != request.url.host) return std::unexpected{"it redirects to another host"};
  if (request.url.uses_tls && !url->uses_tls)
    return std::unexpected{"it redirects from HTTPS to HTTP"};
  if (url->credentials.empty()) url->credentials = request.url.credentials;
  if (reply.status == 303) return HttpRequest{HttpRequest::Method::get, *url};
  return HttpRequest{request.method, *url, std::move(request.body)};
}

class ThreadedHttpClient final : public HttpClient {
public:
  explicit ThreadedHttpClient(EventLoop& main_loop)
      : main_tasks_(main_loop),
        resolver_(thread_.loop()),
        start_timer_(thread_.loop(), [this] { start_waiting(); }) {
    thread_.start();
  }
  ~ThreadedHttpClient() override { thread_.stop(); }

  void send(HttpRequest request, std::move_only_function<void(Result)> on_done) override {
    thread_.post([this, call = Call{std::move(request), std::move(on_done)}]() mutable {
      call.server = fmt::format("{} {}", call.request.url.host, call.request.url.port);
      servers_[call.server].waiting.push_back(std::move(call));
      start_timer_.set_after({});
    });
  }

private:
  struct Call {
    HttpRequest request;
    std::move_only_function<void(Result)> on_done;
    std::string server{};
    /// In digits. The first is the one that is being tried.
    std::vector<std::string> addresses{};
    int redirects = 0;
    std::unique_ptr<HttpExchange> exchange{};
  };
  using ActiveCall = std::list<Call>::iterator;

  struct Server {
    std::deque<Call> waiting;
    std::size_t active = 0;
  };

  using Addresses = std::expected<std::vector<std::string>, std::string>;

  void start_waiting() {
    const std::size_t limit = share_of_descriptors(most_connections);
    const std::size_t share = std::max<std::size_t>(limit / shares_of_connections, 1);
    for (auto& [name, server] : servers_) {
      while (!server.waiting.empty() && server.active < share && active_.size() < limit) {
        ++server.active;
        const auto call = active_.insert(active_.end(), std::move(server.waiting.front()));
        server.waiting.pop_front();
        unresolved_.push_back(call);
      }
    }
    std::erase_if(servers_, [](const auto& each) {
      return each.second.active == 0 && each.second.waiting.empty();
    });
    resolve_next();
  }

  /// One lookup serves every call that waits for that host.
  void resolve_next() {
    if (is_resolving_ || unresolved_.empty()) return;
    is_resolving_ = true;
    const std::string host = unresolved_.front()->request.url.host;
    const auto found = std::make_shared<Addresses>();
    resolver_.submit([host, found] { *found = addresses_of(host); },
                     [this, host, found] { on_resolved(host, *found); });
  }

  static Addresses addresses_of(const std::string& host) {
    try {
      std::vector<std::string> addresses;
      for (const SocketAddress& address : look_up(host, 0)) addresses.push_back(address.host());
      // The last is kept, since it is the likeliest to be of the other family.
      while (addresses.size() > most_addresses_tried) addresses.erase(addresses.end() - 2);
      return addresses;
    } catch (const std::exception& error) {
      return std::unexpected{error.what()};
    }
  }

  void on_resolved(const std::string& host, const Addresses& addresses) {
    is_resolving_ = false;
    for (const ActiveCall call : std::exchange(unresolved_, {})) {
      if (call->request.url.host != host) {
        unresolved_.push_back(call);
      } else if (addresses) {
        call->addresses = *addresses;
        connect(call);
      } else {
        finish(call, std::unexpected{HttpFailure{addresses.error()}});
      }
    }
    resolve_next();
  }

  ssl_ctx_st* tls_context() {
    const SteadyTime now = Moment::now().steady;
    if (!tls_ || now >= tls_made_at_ + authorities_lifetime) {
      tls_ = new_tls_context({});
      tls_made_at_ = now;
    }
    return tls_.get();
  }

  void connect(ActiveCall call) {
    try {
      call->exchange = std::make_unique<HttpExchange>(
          thread_.loop(), call->request, call->addresses.front(),
          call->request.url.uses_tls ? tls_context() : nullptr,
          [this, call](const HttpExchange::Result& result) { on_reply(call, result); });
    } catch (const std::exception& error) {
      finish(call, std::unexpected{HttpFailure{error.what()}});
    }
  }

  void on_reply(ActiveCall call, const HttpExchange::Result& reply) {
    if (!reply && call->addresses.size() > 1) {
      call->addresses.erase(call->addresses.begin());
      connect(call);
    } else if (!reply) {
      finish(call, std::unexpected{HttpFailure{reply.error()}});
    } else if (!is_redirect(reply->status)) {
      finish(call, result_for(reply->status));
    } else if (++call->redirects > most_redirects) {
      finish(call, std::unexpected{HttpFailure{"it redirects too many times", false}});
    } else if (auto next = redirected(call->request, *reply)) {
      call->request = std::move(*next);
      connect(call);
    } else {
      finish(call, std::unexpected{HttpFailure{next.error(), false}});
    }
  }

  void finish(ActiveCall call, Result result) {
    main_tasks_.post([on_done = std::move(call->on_done), result = std::move(result)]() mutable {
      on_done(std::move(result));
    });
    --servers_.at(call->server).active;
    active_.erase(call);
    start_timer_.set_after({});
  }

  TaskQueue main_tasks_;

  // These are for the thread.
  LoopThread thread_;
  /// Looking a name up blocks, so it has a further thread.
  WorkerThread resolver_;
  bool is_resolving_ = false;
  LoopTimer start_timer_;
  TlsContext tls_{nullptr, nullptr};
  SteadyTime tls_made_at_{};
  std::map<std::string, Server> servers_;
  std::list<Call> active_;
  std::vector<ActiveCall> unresolved_;
};

}  // namespace

std::unique_ptr<HttpClient> start_http_client(EventLoop& loop) {
  return std::make_unique<ThreadedHttpClient>(loop);
}

}  // namespace cronx::sys
