cronx_sources(cronx
  duration.cpp
  timestamp.cpp
)
