find_package(doctest REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support
  PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS CRONX_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  PRIVATE CRONX_PROGRAM="$<TARGET_FILE:cronx_program>")
target_link_libraries(test_support PUBLIC cronx_cli doctest::doctest nlohmann_json::nlohmann_json)

# One program a folder, and one CTest test a file, so that files which mostly wait run side by side.
foreach(folder unit end_to_end)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_support)
  add_dependencies(${folder}_tests cronx_program)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME ${folder}/${name} COMMAND ${folder}_tests --source-file=*/${name}.cpp)
    set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 300)
  endforeach()
endforeach()
