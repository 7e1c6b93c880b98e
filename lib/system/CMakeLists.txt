# The one seam to the operating system, and its implementation for Linux on libevent.
add_library(cronx_system STATIC)
cronx_sources(cronx_system
  about.cpp
  executable.cpp
  message_socket.cpp
  regular_file.cpp
  runner_sockets.cpp
  secrets.cpp
  static_program.cpp
  users.cpp
  linux/control_socket.cpp
  linux/event_loop.cpp
  linux/file_watch.cpp
  linux/linux_system.cpp
  linux/output_stream.cpp
  linux/pipe_reader.cpp
  linux/proc_files.cpp
  linux/process_limit.cpp
  linux/spawn.cpp
  linux/subprocesses.cpp
  linux/threads.cpp
  linux/worker.cpp
)
cronx_sources(cronx_system
  net/address.cpp
  net/connection.cpp
  net/http_client.cpp
  net/http_exchange.cpp
  net/http_server.cpp
  net/tls.cpp
  net/url.cpp
)

# Static libraries come first, so that commands which run nothing do not pay for loading them.
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBEVENT REQUIRED QUIET libevent_core>=2.1 libevent_extra libevent_openssl)
pkg_get_variable(libevent_folder libevent_core libdir)
set(LIBEVENT_PARTS "" CACHE INTERNAL "")
foreach(part IN ITEMS event_openssl event_extra event_core)
  find_library(LIBEVENT_${part} NAMES lib${part}.a ${part} NAMES_PER_DIR HINTS ${libevent_folder} REQUIRED)
  set(LIBEVENT_PARTS ${LIBEVENT_PARTS} ${LIBEVENT_${part}} CACHE INTERNAL "")
endforeach()
target_include_directories(cronx_system SYSTEM PRIVATE ${LIBEVENT_INCLUDE_DIRS} ${OPENSSL_INCLUDE_DIRS})
pkg_check_modules(OPENSSL REQUIRED QUIET openssl>=3)
find_library(SSL_LIBRARY NAMES libssl.a ssl NAMES_PER_DIR HINTS ${OPENSSL_LIBDIR} REQUIRED)
find_library(CRYPTO_LIBRARY NAMES libcrypto.a crypto NAMES_PER_DIR HINTS ${OPENSSL_LIBDIR} REQUIRED)
target_link_libraries(cronx_system
  PUBLIC cronx_render
  PRIVATE ${LIBEVENT_PARTS} ${SSL_LIBRARY} ${CRYPTO_LIBRARY} Threads::Threads)
