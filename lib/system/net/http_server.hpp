#pragma once

#include <memory>
#include <string_view>

#include "system/linux/event_loop.hpp"
#include "system/network.hpp"

namespace cronx::sys {

/// `handler` is called on `loop`. Throws NetworkError or std::system_error.
[[nodiscard]] std::unique_ptr<HttpServer> start_http_server(EventLoop& loop,
                                                            std::string_view address,
                                                            HttpServer::Handler handler);

}  // namespace cronx::sys
