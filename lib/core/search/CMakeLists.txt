cronx_sources(cronx
  agenda.cpp
  difference.cpp
  fields.cpp
  hash.cpp
  schedule.cpp
)
