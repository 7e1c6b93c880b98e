# What runners share, so that each scheduled time runs once between them.
add_library(cronx_store STATIC)
cronx_sources(cronx_store
  backend.cpp
  directory.cpp
  record.cpp
  redis_address.cpp
  report.cpp
  rules.cpp
  store.cpp
  time_set.cpp
)
cronx_sources(cronx_store
  redis.cpp
  redis_connection.cpp
)

# hiredis 0.14 has no CMake package, so it is found by its files. The static library comes first, so
# that commands which use no store do not pay for loading it.
find_path(HIREDIS_INCLUDE_DIR hiredis/hiredis.h REQUIRED)
find_library(HIREDIS_LIBRARY NAMES libhiredis.a hiredis NAMES_PER_DIR REQUIRED)
target_include_directories(cronx_store SYSTEM PRIVATE ${HIREDIS_INCLUDE_DIR})
target_link_libraries(cronx_store PUBLIC cronx_system PRIVATE ${HIREDIS_LIBRARY})
