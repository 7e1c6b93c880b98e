file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(cronx STATIC ${sources})
add_library(cronx::cronx ALIAS cronx)
set_target_properties(cronx PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(cronx PUBLIC cxx_std_20)
target_compile_options(cronx PRIVATE -fno-semantic-interposition)
target_include_directories(cronx
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE src)
target_link_libraries(cronx PRIVATE ${fmt_target} date::date-tz Threads::Threads)

file(GLOB inner_loops src/calendar/*.cpp src/check/*.cpp src/crontab/*.cpp src/search/*.cpp src/text/*.cpp
  src/time/*.cpp src/syntax/*_reader.cpp src/syntax/parse.cpp src/zone/*.cpp)
set_source_files_properties(${inner_loops} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

# date does not say where its zone files are. conda-forge's has its own, and others use the system's.
find_path(CRONX_ZONE_DIRECTORY tzdata.zi HINTS ${date_DIR}/../../../share/zoneinfo NO_DEFAULT_PATH)
if(NOT CRONX_ZONE_DIRECTORY)
  set(CRONX_ZONE_DIRECTORY /usr/share/zoneinfo CACHE PATH "The zone database that date reads" FORCE)
endif()
set_source_files_properties(src/zone/database.cpp
  PROPERTIES COMPILE_DEFINITIONS CRONX_ZONE_DIRECTORY="${CRONX_ZONE_DIRECTORY}")
