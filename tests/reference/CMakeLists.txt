add_executable(cronx_reference reference.cpp)
target_link_libraries(cronx_reference PRIVATE cronx_cli)
add_custom_target(update_reference COMMAND cronx_reference ${PROJECT_SOURCE_DIR} --write VERBATIM)

add_test(NAME reference/in_step COMMAND cronx_reference ${PROJECT_SOURCE_DIR})
add_test(NAME reference/manual COMMAND mandoc -Tlint cronx.1 cronx.5
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/man)
add_test(NAME reference/completions COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/completions.sh $<TARGET_FILE:cronx_program>)
set_tests_properties(reference/completions PROPERTIES TIMEOUT 300)
