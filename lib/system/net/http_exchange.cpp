#include "system/net/http_exchange.hpp"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/bufferevent_ssl.h>
#include <event2/http.h>
#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/ssl.h>

#include <cerrno>
#include <new>
#include <utility>

namespace cronx::sys {
namespace {

constexpr std::chrono::seconds exchange_timeout{10};
constexpr std::size_t longest_reply = std::size_t{64} << 10;

std::string basic_authorization(std::string credentials) {
  if (!credentials.contains(':')) credentials += ':';
  std::string encoded(credentials.size() / 3 * 4 + 5, '\0');
  encoded.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(encoded.data()),
                                 reinterpret_cast<const unsigned char*>(credentials.data()),
                                 static_cast<int>(credentials.size())));
  return "Basic " + encoded;
}

void fill_request(evhttp_request* message, const HttpRequest& request) {
  evkeyvalq* const headers = evhttp_request_get_output_headers(message);
  evhttp_add_header(headers, "Host", request.url.authority().c_str());
  evhttp_add_header(headers, "User-Agent", "cronx");
  evhttp_add_header(headers, "Connection", "close");
  if (!request.url.credentials.empty())
    evhttp_add_header(headers, "Authorization",
                      basic_authorization(request.url.credentials).c_str());
  if (request.body.empty()) return;
  evhttp_add_header(headers, "Content-Type", "text/plain; charset=utf-8");
  evbuffer_add(evhttp_request_get_output_buffer(message), request.body.data(), request.body.size());
}

}  // namespace

HttpExchange::HttpExchange(EventLoop& loop, const HttpRequest& request, const std::string& address,
                           ssl_ctx_st* tls, std::move_only_function<void(Result)> on_done)
    : loop_(loop),
      on_done_(std::move(on_done)),
      timer_(loop, [this] { finish(); }),
      connection_(nullptr, evhttp_connection_free),
      failure_(fmt::format("no answer in {} s", exchange_timeout.count())) {
  bufferevent* stream = nullptr;
  if (tls != nullptr) {
    stream = bufferevent_openssl_socket_new(
        loop.base(), -1, new_tls_session(*tls, request.url.host).release(),
        BUFFEREVENT_SSL_CONNECTING, BEV_OPT_CLOSE_ON_FREE | BEV_OPT_DEFER_CALLBACKS);
    // Given no stream, libevent would make one with no TLS.
    if (stream == nullptr) throw std::bad_alloc{};
  }
  connection_.reset(evhttp_connection_base_bufferevent_new(
      loop.base(), nullptr, stream, address.c_str(), static_cast<ev_uint16_t>(request.url.port)));
  evhttp_request* const message = connection_ ? evhttp_request_new(on_end, this) : nullptr;
  if (message == nullptr) throw std::bad_alloc{};
  evhttp_connection_set_max_headers_size(connection_.get(), longest_reply);
  evhttp_connection_set_max_body_size(connection_.get(), longest_reply);
  evhttp_request_set_header_cb(message, on_headers);
  fill_request(message, request);

  timer_.set_after(exchange_timeout);
  const bool is_post = request.method == HttpRequest::Method::post;
  if (evhttp_make_request(connection_.get(), message, is_post ? EVHTTP_REQ_POST : EVHTTP_REQ_GET,
                          request.url.target().c_str()) != 0) {
    throw NetworkError{"cannot connect"};
  }
}

/// The status is all that matters, so it counts even if the body is too long or never ends.
int HttpExchange::on_headers(evhttp_request* request, void* self) {
  auto& exchange = *static_cast<HttpExchange*>(self);
  const int status = evhttp_request_get_response_code(request);
  const char* const location =
      evhttp_find_header(evhttp_request_get_input_headers(request), "Location");
  if (status < HTTP_OK) return 0;
  exchange.loop_.guard([&] { exchange.reply_ = {status, location != nullptr ? location : ""}; });
  return 0;
}

/// libevent passes a request that has no reply when the connection was refused, and null for any
/// other failure.
void HttpExchange::on_end(evhttp_request* request, void* self) {
  const int error = errno;
  auto& exchange = *static_cast<HttpExchange*>(self);
  exchange.loop_.guard([&] {
    exchange.timer_.set_after({});
    if (!exchange.reply_) exchange.failure_ = exchange.cause_of_failure(request != nullptr, error);
  });
}

std::string HttpExchange::cause_of_failure(bool was_refused, int error) const {
  bufferevent* const stream = evhttp_connection_get_bufferevent(connection_.get());
  if (const SSL* const session = bufferevent_openssl_get_ssl(stream)) {
    // The codes come last first, among others that are not OpenSSL's own.
    unsigned long first = 0;
    while (const unsigned long code = bufferevent_get_openssl_error(stream)) {
      if (ERR_GET_LIB(code) != 0 && !ERR_SYSTEM_ERROR(code)) first = code;
    }
    if (first != 0) {
      const NetworkError failure = tls_error(*session, first);
      const bool lacks_authority = failure.kind() == NetworkError::Kind::unknown_authority;
      return fmt::format(
          "{}{}", failure.what(),
          lacks_authority ? "; SSL_CERT_FILE can name the authorities to trust" : "");
    }
  }
  if (was_refused) return "cannot connect";
  if (error == ENETUNREACH || error == EHOSTUNREACH)
    return "cannot connect: " + std::generic_category().message(error);
  return "the connection ended with no valid answer";
}

void HttpExchange::finish() {
  Result result = reply_ ? Result{*reply_} : std::unexpected{failure_};
  connection_.reset();
  std::exchange(on_done_, nullptr)(std::move(result));
}

}  // namespace cronx::sys
