#pragma once

#include <memory>

#include "system/linux/event_loop.hpp"
#include "system/network.hpp"

namespace cronx::sys {

/// Throws std::system_error.
[[nodiscard]] std::unique_ptr<ControlSocket> listen_for_owner(EventLoop& loop,
                                                              ControlSocket::Handler on_client);

}  // namespace cronx::sys
