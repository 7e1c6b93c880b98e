find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Everything but main, so that the tests can link it too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(cronx_cli STATIC ${sources})
target_include_directories(cronx_cli PUBLIC .)
target_compile_definitions(cronx_cli PUBLIC CRONX_VERSION="${PROJECT_VERSION}")
target_link_libraries(cronx_cli
  PUBLIC cronx::cronx fmt::fmt Threads::Threads
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json date::date)

add_executable(cronx_program main.cpp)
set_target_properties(cronx_program PROPERTIES OUTPUT_NAME cronx RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(cronx_program PRIVATE cronx_cli)
