# Files to schedules.
add_library(cronx_scan STATIC)
cronx_sources(cronx_scan
  input.cpp
  source.cpp
  system_cron.cpp
)
target_link_libraries(cronx_scan PUBLIC cronx_render PRIVATE cronx_system)
