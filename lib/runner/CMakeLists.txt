# The logic of `cronx run`. It reaches the world only through sys::System and store::Backend.
add_library(cronx_runner STATIC)
cronx_sources(cronx_runner
  console.cpp
  job_loader.cpp
  job_matching.cpp
  job_names.cpp
  job_spec.cpp
  launcher.cpp
  locks.cpp
  log_entry.cpp
  roster.cpp
  run.cpp
  runner.cpp
  shell_words.cpp
  shutdown.cpp
  store_queue.cpp
)
target_link_libraries(cronx_runner PUBLIC cronx_scan cronx_store cronx_system)
