cronx_sources(cronx
  database.cpp
  posix_rule.cpp
  zone.cpp
  zone_file.cpp
  zone_history.cpp
)
