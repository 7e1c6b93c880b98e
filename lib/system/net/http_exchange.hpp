#pragma once

#include <expected>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "system/linux/event_loop.hpp"
#include "system/net/tls.hpp"
#include "system/network.hpp"

struct bufferevent;
struct evhttp_connection;
struct evhttp_request;

namespace cronx::sys {

struct HttpReply {
  int status;
  std::string location;
};

/// One request to one address, on a connection of its own.
class HttpExchange {
public:
  /// The error is why no reply came.
  using Result = std::expected<HttpReply, std::string>;

  /// `address` is in digits, and `tls` is null for plain HTTP. `on_done` is called once, and may
  /// destroy this. Throws NetworkError.
  HttpExchange(EventLoop& loop, const HttpRequest& request, const std::string& address,
               ssl_ctx_st* tls, std::move_only_function<void(Result)> on_done);

private:
  static int on_headers(evhttp_request* request, void* self);
  static void on_end(evhttp_request* request, void* self);
  std::string cause_of_failure(bool was_refused, int error) const;
  void finish();

  EventLoop& loop_;
  std::move_only_function<void(Result)> on_done_;
  /// For the time limit, and for leaving libevent's callback before the connection is freed.
  LoopTimer timer_;
  std::unique_ptr<evhttp_connection, void (*)(evhttp_connection*)> connection_;
  std::optional<HttpReply> reply_;
  std::string failure_;
};

}  // namespace cronx::sys
