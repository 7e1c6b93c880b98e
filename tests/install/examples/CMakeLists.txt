# Builds every C++ example in the Markdown file PAGE against an installed cronx.
#
# An example that has a main() becomes programs/line_N, after the line on which it begins. If a
# `text` block follows it directly, that is saved as expected/line_N. Any other example is compiled
# as the body of a function, with the names in context.hpp.
cmake_minimum_required(VERSION 4.4)
project(examples LANGUAGES CXX)

find_package(cronx REQUIRED)
find_package(fmt REQUIRED)
link_libraries(cronx::cronx fmt::fmt)
add_compile_options(-Werror=unused-result)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/programs)

# Sets `before` to the part of `rest` before `marker`, and removes both from `rest`.
function(take_until marker before)
  string(FIND "${rest}" "${marker}" at)
  string(SUBSTRING "${rest}" 0 ${at} taken)
  string(LENGTH "${taken}${marker}" length)
  string(SUBSTRING "${rest}" ${length} -1 remainder)
  string(REGEX REPLACE "[^\n]" "" newlines "${taken}${marker}")
  string(LENGTH "${newlines}" count)
  math(EXPR next_line "${line} + ${count}")
  set(${before} "${taken}" PARENT_SCOPE)
  set(rest "${remainder}" PARENT_SCOPE)
  set(line ${next_line} PARENT_SCOPE)
endfunction()

file(READ ${PAGE} rest)
set(line 1)
set(fragments "#include \"${PROJECT_SOURCE_DIR}/context.hpp\"\n")
while(rest MATCHES "```cpp\n")
  take_until("```cpp\n" prose)
  set(name line_${line})
  set(origin "#line ${line} \"${PAGE}\"\n")
  take_until("```\n" code)
  if(NOT code MATCHES "int main\\(")
    string(APPEND fragments "void ${name}() {\n${origin}${code}}\n")
    continue()
  endif()
  file(WRITE ${PROJECT_BINARY_DIR}/${name}.cpp "${origin}${code}")
  add_executable(${name} ${PROJECT_BINARY_DIR}/${name}.cpp)
  if(rest MATCHES "^\n```text\n([^`]*)```")
    file(WRITE ${PROJECT_BINARY_DIR}/expected/${name} "${CMAKE_MATCH_1}")
  endif()
endwhile()

file(WRITE ${PROJECT_BINARY_DIR}/fragments.cpp "${fragments}")
add_library(fragments OBJECT ${PROJECT_BINARY_DIR}/fragments.cpp)
