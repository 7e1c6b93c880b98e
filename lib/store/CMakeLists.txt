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
target_link_libraries(cronx_store PUBLIC cronx_render)

# hiredis 0.14 has no CMake package, so it is found by its files. The static library comes first, so
# that commands which use no store do not pay for loading it.
option(CRONX_REDIS "Support Redis stores, if hiredis is found" ON)
find_path(HIREDIS_INCLUDE_DIR hiredis/hiredis.h)
find_library(HIREDIS_LIBRARY NAMES libhiredis.a hiredis NAMES_PER_DIR)
if(NOT (CRONX_REDIS AND HIREDIS_INCLUDE_DIR AND HIREDIS_LIBRARY))
  message(STATUS "Redis stores: no (they need hiredis and CRONX_REDIS)")
  return()
endif()

cronx_sources(cronx_store
  redis.cpp
  redis_connection.cpp
)
target_include_directories(cronx_store SYSTEM PRIVATE ${HIREDIS_INCLUDE_DIR})
target_compile_definitions(cronx_store PUBLIC CRONX_HAS_REDIS)

# The TLS half must come from the same hiredis.
cmake_path(GET HIREDIS_LIBRARY PARENT_PATH hiredis_folder)
cmake_path(GET HIREDIS_LIBRARY EXTENSION hiredis_suffix)
find_library(HIREDIS_SSL_LIBRARY libhiredis_ssl${hiredis_suffix}
  PATHS ${hiredis_folder} NO_DEFAULT_PATH)
if(HIREDIS_SSL_LIBRARY)
  find_package(OpenSSL)
endif()
if(HIREDIS_SSL_LIBRARY AND OpenSSL_FOUND)
  target_link_libraries(cronx_store PRIVATE ${HIREDIS_SSL_LIBRARY} OpenSSL::SSL)
  target_compile_definitions(cronx_store PUBLIC CRONX_HAS_TLS)
  message(STATUS "Redis stores: yes, with TLS")
else()
  message(STATUS "Redis stores: yes, without TLS (it needs hiredis_ssl and OpenSSL)")
endif()
target_link_libraries(cronx_store PRIVATE ${HIREDIS_LIBRARY})
