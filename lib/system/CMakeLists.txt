# The one seam to the operating system, and its implementation for Linux on libevent.
add_library(cronx_system STATIC)
cronx_sources(cronx_system
  about.cpp
  executable.cpp
  secrets.cpp
  static_program.cpp
  users.cpp
  linux/event_loop.cpp
  linux/file_watch.cpp
  linux/linux_system.cpp
  linux/output_stream.cpp
  linux/pipe_reader.cpp
  linux/proc_files.cpp
  linux/process_limit.cpp
  linux/spawn.cpp
  linux/subprocesses.cpp
  linux/worker.cpp
)
cronx_sources(cronx_system
  net/connection.cpp
  net/tls.cpp
)

# Static libraries come first, so that commands which run nothing do not pay for loading them.
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBEVENT REQUIRED QUIET libevent_core>=2.1)
find_library(LIBEVENT_LIBRARY NAMES libevent_core.a event_core NAMES_PER_DIR
  HINTS ${LIBEVENT_LIBDIR} REQUIRED)
target_include_directories(cronx_system SYSTEM PRIVATE ${LIBEVENT_INCLUDE_DIRS} ${OPENSSL_INCLUDE_DIRS})
pkg_check_modules(OPENSSL REQUIRED QUIET openssl>=3)
find_library(SSL_LIBRARY NAMES libssl.a ssl NAMES_PER_DIR HINTS ${OPENSSL_LIBDIR} REQUIRED)
find_library(CRYPTO_LIBRARY NAMES libcrypto.a crypto NAMES_PER_DIR HINTS ${OPENSSL_LIBDIR} REQUIRED)
target_link_libraries(cronx_system
  PUBLIC cronx_render
  PRIVATE ${LIBEVENT_LIBRARY} ${SSL_LIBRARY} ${CRYPTO_LIBRARY} Threads::Threads)
