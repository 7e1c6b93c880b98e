# Someone else's project, which uses an installed cronx, or the source in CRONX_SOURCE.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

foreach(package CLI11 doctest nlohmann_json)
  set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON)
endforeach()

if(CRONX_SOURCE)
  add_subdirectory(${CRONX_SOURCE} cronx)
else()
  find_package(cronx 0.1 REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE cronx::cronx)

get_target_property(own_options consumer COMPILE_OPTIONS)
get_target_property(inherited_options cronx::cronx INTERFACE_COMPILE_OPTIONS)
if(own_options OR inherited_options OR CMAKE_BUILD_TYPE OR CMAKE_CXX_FLAGS)
  message(FATAL_ERROR "cronx has changed how this project is compiled")
endif()
