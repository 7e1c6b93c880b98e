#pragma once

#include <memory>

#include "system/linux/event_loop.hpp"
#include "system/network.hpp"

namespace cronx::sys {

/// Results are given on `loop`. Throws std::system_error.
[[nodiscard]] std::unique_ptr<HttpClient> start_http_client(EventLoop& loop);

}  // namespace cronx::sys
