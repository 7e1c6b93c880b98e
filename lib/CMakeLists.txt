file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(cronx STATIC ${sources})
add_library(cronx::cronx ALIAS cronx)
set_target_properties(cronx PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(cronx PUBLIC cxx_std_20)
target_compile_options(cronx PRIVATE -fno-semantic-interposition)
target_include_directories(cronx
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE src)
target_link_libraries(cronx PRIVATE fmt::fmt date::date-tz Threads::Threads)
