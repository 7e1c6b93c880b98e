# Stops with a plain message on tools that are too old, in cronx's build and in those that use it.
if(CMAKE_VERSION VERSION_LESS 4.4)
  message(FATAL_ERROR "cronx needs CMake 4.4 or later, and this is CMake ${CMAKE_VERSION}.")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR
    "cronx is written in C++23 and needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is GCC "
    "${CMAKE_CXX_COMPILER_VERSION}. Name a newer one, as in CXX=g++-16, and use a new build folder.")
endif()
