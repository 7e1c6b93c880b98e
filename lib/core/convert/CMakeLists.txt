cronx_sources(cronx
  convert.cpp
  rewrite.cpp
)
