cronx_sources(cronx
  crontab.cpp
  finding.cpp
  job_line.cpp
)
