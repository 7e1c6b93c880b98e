cmake_minimum_required(VERSION 3.22)
project(cronx VERSION 0.1.0 DESCRIPTION "Explain, preview, check and run cron schedules" LANGUAGES CXX)

option(CRONX_BUILD_CLI "Build the cronx program" ${PROJECT_IS_TOP_LEVEL})
option(CRONX_BUILD_TESTS "Build the tests" OFF)
option(CRONX_BUILD_BENCH "Build the benchmark programs" OFF)
option(CRONX_BUILD_FUZZ "Build the fuzzers, which need clang" OFF)
option(CRONX_INSTALL "Add the rules to install and package" ${PROJECT_IS_TOP_LEVEL})
option(CRONX_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(CRONX_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
set(CRONX_PRECOMPILE "" CACHE STRING "Targets that get precompiled headers, such as cronx;unit_tests")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  # GCC bug 105329: it warns about sound uses of std::string.
  add_compile_options(-Wno-restrict)
endif()
# A runner is resident for months, and most of its memory is code. So only the library's inner loops are
# optimised for speed, and the linker drops what is unused.
add_compile_options($<$<CONFIG:Release>:-Os> -ffunction-sections -fdata-sections)
if(CRONX_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(CRONX_SANITIZE)
  add_compile_options(-fsanitize=${CRONX_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${CRONX_SANITIZE})
endif()

if(CRONX_BUILD_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

if(CRONX_INSTALL)
  include(GNUInstallDirs)
endif()

# A project that holds this one may have built these itself.
if(NOT TARGET fmt::fmt)
  find_package(fmt 9 REQUIRED)
endif()
if(NOT TARGET date::date-tz)
  find_package(date REQUIRED)
endif()
find_package(Threads REQUIRED)

# Each shared library adds about 5% to the program's start-up. Other builds prefer to compile quickly.
set(fmt_target $<IF:$<CONFIG:Release>,fmt::fmt-header-only,fmt::fmt>)

add_subdirectory(lib)
if(CRONX_BUILD_CLI)
  add_subdirectory(cli)
endif()
if(CRONX_INSTALL)
  add_subdirectory(lib/package)
endif()
if(CRONX_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CRONX_BUILD_BENCH)
  add_subdirectory(tests/bench)
endif()
if(CRONX_BUILD_FUZZ)
  enable_testing()
  add_subdirectory(tests/fuzz)
endif()

# This saves about a second a file. But it hides a missing #include, confuses clang's tools, and makes an
# optimising GCC 12 warn falsely about std::string.
foreach(target IN LISTS CRONX_PRECOMPILE)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <chrono> <functional> <map> <memory> <optional> <span> <string> <vector> <fmt/format.h>)
  if(target MATCHES "_tests$")
    target_precompile_headers(${target} PRIVATE <filesystem> <random> <set> <doctest/doctest.h>)
  endif()
endforeach()
