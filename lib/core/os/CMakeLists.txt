cronx_sources(cronx
  wall_timer.cpp
)
