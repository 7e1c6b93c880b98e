cronx_sources(cronx
  check.cpp
  daylight_saving.cpp
  days.cpp
  job.cpp
  steps.cpp
)
