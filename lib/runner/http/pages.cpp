#include "runner/http/pages.hpp"

#include <fmt/format.h>

#include <functional>
#include <utility>

#include "core/text/text.hpp"

namespace cronx::runner {

Pages::Pages(sys::Network& network, std::string_view address, Runner& runner, const JobBoard& board)
    : runner_(runner), board_(board) {
  try {
    server_ = network.make_http_server(address, std::bind_front(&Pages::page_at, this));
  } catch (const std::runtime_error& error) {
    throw Failure{fmt::format("cannot listen on \"{}\": {}", printable(address), error.what())};
  }
}

void Pages::on_event(const Event& event) {
  if (std::holds_alternative<event::Loaded>(event)) {
    // The log knows its zone from here on.
    if (!std::exchange(is_announced_, true)) runner_.publish(event::Listening{server_->address()});
  } else if (std::holds_alternative<event::Reloaded>(event)) {
    health_.last_reload_worked = true;
  } else if (std::holds_alternative<event::ReloadFailed>(event)) {
    health_.last_reload_worked = false;
  } else if (const auto* const store = std::get_if<event::StoreHealth>(&event)) {
    health_.is_store_up = store->is_up;
  } else if (std::holds_alternative<event::ShuttingDown>(event) ||
             std::holds_alternative<event::Done>(event)) {
    is_ending_ = true;
  }
}

sys::HttpPage Pages::page_at(std::string_view path) const {
  if (path == "/health") {
    return is_ending_ ? sys::HttpPage::with_text(503, "shutting down\n")
                      : sys::HttpPage::with_text(200, "ok\n");
  }
  if (path != "/metrics") return sys::HttpPage::with_text(404, "try /health or /metrics\n");
  return {.content_type = std::string{metrics_content_type},
          .write_part =
              std::bind_front(&MetricsWriter::write_part, MetricsWriter{board_.rows(), health_})};
}

}  // namespace cronx::runner
