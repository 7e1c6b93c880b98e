# Run in the build folder by the target `dist`, with CPACK set to that program.

set(CMAKE_EXECUTE_PROCESS_COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE dist packages)
execute_process(COMMAND ${CPACK} -G DEB OUTPUT_QUIET)
execute_process(COMMAND ${CPACK} -G TGZ -D CPACK_COMPONENTS_ALL=static
  -D CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY=ON OUTPUT_QUIET)

file(GLOB packages packages/*.deb packages/*.tar.gz)
file(COPY static/cronx ${packages} DESTINATION dist)
file(GLOB names RELATIVE ${CMAKE_CURRENT_BINARY_DIR}/dist dist/*)
execute_process(COMMAND ${CMAKE_COMMAND} -E sha256sum ${names} WORKING_DIRECTORY dist OUTPUT_VARIABLE sums)
file(WRITE dist/SHA256SUMS "${sums}")
