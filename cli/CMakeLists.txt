find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Everything but main, so that the tests can link it too.
add_library(cronx_cli STATIC)
cronx_sources(cronx_cli parser.cpp)
cronx_sources(cronx_cli
  arguments.cpp
  command.cpp
  help.cpp
  input.cpp
  options.cpp
  output/output.cpp
  usage_errors.cpp
  commands/calendar.cpp
  commands/check.cpp
  commands/commands.cpp
  commands/convert.cpp
  commands/diff.cpp
  commands/explain.cpp
  commands/make.cpp
  commands/next.cpp
)
cronx_sources(cronx_cli
  commands/run.cpp
  commands/status.cpp
)
target_sources(cronx_cli PRIVATE
  runner/events.cpp runner/file_watch.cpp runner/job.cpp runner/job_source.cpp runner/log.cpp
  runner/outlet.cpp runner/processes.cpp runner/program.cpp runner/relay.cpp runner/roster.cpp
  runner/runner.cpp runner/runner_jobs.cpp runner/store_worker.cpp runner/waiter.cpp
  store/directory.cpp store/record.cpp store/redis_address.cpp store/rules.cpp store/store.cpp
  store/time_set.cpp
)
target_include_directories(cronx_cli PUBLIC .)
target_compile_definitions(cronx_cli PUBLIC CRONX_VERSION="${PROJECT_VERSION}")
target_link_libraries(cronx_cli
  PUBLIC cronx_render cronx_scan Threads::Threads
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json date::date)

# hiredis 0.14 has no CMake package, so it is found by its files. The static library comes first, so that
# commands which use no store do not pay for loading it.
option(CRONX_REDIS "Support Redis stores, if hiredis is found" ON)
find_path(HIREDIS_INCLUDE_DIR hiredis/hiredis.h)
find_library(HIREDIS_LIBRARY NAMES libhiredis.a hiredis NAMES_PER_DIR)
if(CRONX_REDIS AND HIREDIS_INCLUDE_DIR AND HIREDIS_LIBRARY)
  target_sources(cronx_cli PRIVATE store/redis/connection.cpp store/redis/redis.cpp)
  target_include_directories(cronx_cli SYSTEM PRIVATE ${HIREDIS_INCLUDE_DIR})
  target_compile_definitions(cronx_cli PUBLIC CRONX_HAS_REDIS)

  # The TLS half must come from the same hiredis.
  get_filename_component(hiredis_folder ${HIREDIS_LIBRARY} DIRECTORY)
  get_filename_component(hiredis_suffix ${HIREDIS_LIBRARY} EXT)
  find_library(HIREDIS_SSL_LIBRARY libhiredis_ssl${hiredis_suffix} PATHS ${hiredis_folder} NO_DEFAULT_PATH)
  if(HIREDIS_SSL_LIBRARY)
    find_package(OpenSSL)
  endif()
  if(HIREDIS_SSL_LIBRARY AND OpenSSL_FOUND)
    target_link_libraries(cronx_cli PRIVATE ${HIREDIS_SSL_LIBRARY} OpenSSL::SSL)
    target_compile_definitions(cronx_cli PUBLIC CRONX_HAS_TLS)
    message(STATUS "Redis stores: yes, with TLS")
  else()
    message(STATUS "Redis stores: yes, without TLS (it needs hiredis_ssl and OpenSSL)")
  endif()
  target_link_libraries(cronx_cli PRIVATE ${HIREDIS_LIBRARY})
else()
  message(STATUS "Redis stores: no (they need hiredis and CRONX_REDIS)")
endif()

add_executable(cronx_program main.cpp)
set_target_properties(cronx_program PROPERTIES OUTPUT_NAME cronx RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(cronx_program PRIVATE cronx_cli)
target_link_options(cronx_program PRIVATE LINKER:--gc-sections)
cronx_precompile(cronx_cli)
