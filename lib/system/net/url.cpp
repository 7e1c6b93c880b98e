#include "system/net/url.hpp"

#include <event2/http.h>
#include <fmt/format.h>

#include <cstdlib>
#include <memory>
#include <new>

#include "core/text/ascii.hpp"
#include "core/text/text.hpp"
#include "system/net/address.hpp"

namespace cronx::sys {
namespace {

using ParsedUri = std::unique_ptr<evhttp_uri, void (*)(evhttp_uri*)>;

ParsedUri parsed_uri(const std::string& text) {
  return {text.contains('\0') ? nullptr : evhttp_uri_parse(text.c_str()), evhttp_uri_free};
}

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

/// For what libevent returns from malloc.
std::string taken_text(char* text) {
  const std::unique_ptr<char, void (*)(void*)> owner{text, std::free};
  if (!owner) throw std::bad_alloc{};
  return text;
}

int usual_port(bool uses_tls) { return uses_tls ? 443 : 80; }

}  // namespace

std::optional<Url> Url::parse(const std::string& text) {
  const ParsedUri uri = parsed_uri(text);
  if (!uri) return std::nullopt;
  const std::string scheme = lowered(text_or_empty(evhttp_uri_get_scheme(uri.get())));
  const std::string credentials = text_or_empty(evhttp_uri_get_userinfo(uri.get()));
  Url url{.uses_tls = scheme == "https",
          .credentials = taken_text(evhttp_uridecode(credentials.c_str(), 0, nullptr)),
          .host = without_brackets(lowered(text_or_empty(evhttp_uri_get_host(uri.get())))),
          .port = evhttp_uri_get_port(uri.get()),
          .path = text_or_empty(evhttp_uri_get_path(uri.get())),
          .query = text_or_empty(evhttp_uri_get_query(uri.get()))};
  if ((!url.uses_tls && scheme != "http") || url.host.empty()) return std::nullopt;
  if (url.port < 0) url.port = usual_port(url.uses_tls);
  if (url.path.empty()) url.path = "/";
  return url;
}

std::optional<Url> Url::resolve(const std::string& location) const {
  const ParsedUri uri = parsed_uri(location);
  if (!uri || location.empty()) return std::nullopt;
  if (evhttp_uri_get_scheme(uri.get()) != nullptr) return parse(location);
  std::string base = uses_tls ? "https:" : "http:";
  if (!location.starts_with("//")) base += "//" + authority();
  if (location.starts_with('?')) {
    base += path;
  } else if (!location.starts_with('/')) {
    base += path.substr(0, path.rfind('/') + 1);
  }
  return parse(base + location);
}

void Url::set_parameter(std::string_view name, std::string_view value) {
  std::string others;
  for (const std::string_view parameter : split(query, '&')) {
    if (!parameter.empty() && parameter.substr(0, parameter.find('=')) != name)
      others.append(parameter) += '&';
  }
  const std::string bytes{value};
  query = fmt::format("{}{}={}", others, name,
                      taken_text(evhttp_uriencode(bytes.c_str(), std::ssize(bytes), 0)));
}

std::string Url::authority() const {
  if (port == usual_port(uses_tls)) return bracketed(host);
  return fmt::format("{}:{}", bracketed(host), port);
}

std::string Url::target() const { return query.empty() ? path : path + '?' + query; }

}  // namespace cronx::sys
