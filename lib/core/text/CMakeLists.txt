cronx_sources(cronx
  text.cpp
)
