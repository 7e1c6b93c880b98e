# A library built with sanitizers links only into programs that have them too.
if(CRONX_INSTALL AND NOT CRONX_SANITIZE)
  add_test(NAME install/consumers COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(install/consumers PROPERTIES TIMEOUT 300
    ENVIRONMENT "CMAKE=${CMAKE_COMMAND};CXX=${CMAKE_CXX_COMPILER};fmt_DIR=${fmt_DIR};date_DIR=${date_DIR}")
endif()
