cronx_sources(cronx
  agenda.cpp
  difference.cpp
  fields.cpp
  schedule.cpp
)
