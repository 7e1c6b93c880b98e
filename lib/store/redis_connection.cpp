// hiredis writes commands and reads replies. The bytes travel over our own connection, because
// hiredis is often built without TLS, and its own sockets are inherited by children.

#include "store/redis_connection.hpp"

#include <fmt/format.h>
#include <hiredis/hiredis.h>

#include <array>
#include <new>

namespace cronx::store {
namespace {

using Reply = std::unique_ptr<void, void (*)(void*)>;

[[noreturn]] void throw_with_advice(const sys::NetworkError& error,
                                    std::string_view if_disconnected = {}) {
  using Kind = sys::NetworkError::Kind;
  const std::string message = error.what();
  switch (error.kind()) {
    case Kind::disconnected: throw Disconnected{fmt::format("{}{}", message, if_disconnected)};
    case Kind::unknown_authority:
      throw StoreError{message + "; name its authority with ?cacert=FILE or SSL_CERT_FILE"};
    case Kind::client_certificate_wanted: throw StoreError{message + "; add ?cert=FILE&key=FILE"};
    case Kind::timed_out:
    case Kind::other: break;
  }
  throw StoreError{message};
}

sys::Connection connect_to(const RedisAddress& address) {
  bool is_connected = false;
  try {
    if (!address.socket.empty()) return sys::Connection::to_path(address.socket, store_timeout);
    auto connection = sys::Connection::to_host(address.host, address.port, store_timeout);
    is_connected = true;
    if (address.tls) connection.start_tls(address.host, address.tls_files);
    return connection;
  } catch (const sys::NetworkError& error) {
    // A Redis without TLS takes the handshake for the start of a command, and waits for the rest.
    if (is_connected && error.kind() == sys::NetworkError::Kind::timed_out)
      throw StoreError{
          fmt::format("{} to the TLS handshake; is this the server's TLS port?", error.what())};
    throw_with_advice(error);
  }
}

void send_command(sys::Connection& connection, const std::vector<std::string_view>& command) {
  std::vector<const char*> words;
  std::vector<std::size_t> sizes;
  for (const std::string_view word : command) {
    words.push_back(word.empty() ? "" : word.data());
    sizes.push_back(word.size());
  }
  char* text = nullptr;
  const auto size =
      redisFormatCommandArgv(&text, static_cast<int>(words.size()), words.data(), sizes.data());
  if (size < 0) throw std::bad_alloc{};
  const std::unique_ptr<char, void (*)(char*)> owner{text, redisFreeCommand};
  connection.write({text, static_cast<std::size_t>(size)});
}

Reply receive_reply(sys::Connection& connection, redisReader& reader) {
  std::array<char, std::size_t{16} << 10> buffer;
  while (true) {
    void* reply = nullptr;
    if (redisReaderGetReply(&reader, &reply) != REDIS_OK)
      throw StoreError{"the server does not answer as Redis does"};
    if (reply != nullptr) return {reply, freeReplyObject};
    const std::string_view bytes = connection.read(buffer);
    if (redisReaderFeed(&reader, bytes.data(), bytes.size()) != REDIS_OK) throw std::bad_alloc{};
  }
}

std::string explain_refusal(std::string_view reply, const std::vector<std::string_view>& command) {
  if (reply.starts_with("NOAUTH"))
    return "the server wants a password, as in redis://:PASSWORD@HOST";
  // A server that does not know a command repeats its arguments, perhaps cut short.
  const bool may_quote_password = reply.contains("unknown command") || reply.contains("with args");
  const bool wrong_password = reply.starts_with("WRONGPASS") || reply.contains("invalid password");
  if (command.front() == "AUTH" &&
      (wrong_password || may_quote_password || reply.contains(command.back()))) {
    return "the server refused the user and password";
  }
  return fmt::format("the server says: {}", reply);
}

void collect_strings(const redisReply& reply, std::vector<std::string>& strings) {
  if (reply.type == REDIS_REPLY_STRING) strings.emplace_back(reply.str, reply.len);
  for (std::size_t index = 0; index < reply.elements; ++index)
    collect_strings(*reply.element[index], strings);
}

}  // namespace

RedisConnection::RedisConnection(const RedisAddress& address)
    : may_need_tls_(!address.tls && address.socket.empty()),
      connection_(connect_to(address)),
      reader_(redisReaderCreate(), redisReaderFree) {
  if (!reader_) throw std::bad_alloc{};
  if (!address.user.empty()) {
    call({"AUTH", address.user, address.password});
  } else if (!address.password.empty()) {
    call({"AUTH", address.password});
  }
  if (address.database != 0) call({"SELECT", std::to_string(address.database)});
}

std::vector<std::string> RedisConnection::call(const std::vector<std::string_view>& command) {
  try {
    send_command(connection_, command);
    const Reply answer = receive_reply(connection_, *reader_);
    may_need_tls_ = false;
    const auto& reply = *static_cast<const redisReply*>(answer.get());
    if (reply.type == REDIS_REPLY_ERROR)
      throw StoreError{explain_refusal({reply.str, reply.len}, command)};
    std::vector<std::string> strings;
    collect_strings(reply, strings);
    return strings;
  } catch (const sys::NetworkError& error) {
    throw_with_advice(error, may_need_tls_ ? "; if the server wants TLS, use rediss://" : "");
  }
}

}  // namespace cronx::store
