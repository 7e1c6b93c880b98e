cronx_sources(cronx
  dispatcher.cpp
  dispatcher_runs.cpp
  job_options.cpp
  scheduler.cpp
  timetable.cpp
)
