cronx_sources(cronx
  agenda.cpp
  clock_change.cpp
  difference.cpp
  fields.cpp
  hash.cpp
  schedule.cpp
)
