cronx_sources(cronx
  month_load.cpp
)
