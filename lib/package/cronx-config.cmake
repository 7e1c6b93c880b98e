include("${CMAKE_CURRENT_LIST_DIR}/cronx-toolchain.cmake")

include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(date)
find_dependency(Threads)

include("${CMAKE_CURRENT_LIST_DIR}/cronx-targets.cmake")
