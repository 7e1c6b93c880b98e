add_library(test_support STATIC main.cpp)
cronx_sources(test_support
  delaying_proxy.cpp
  loopback.cpp
  mock_monitor.cpp
  process.cpp
  redis_server.cpp
  running.cpp
  schedules.cpp
  stores.cpp
  terminal.cpp
)
target_link_libraries(test_support PUBLIC test_base cronx_runner nlohmann_json::nlohmann_json)
