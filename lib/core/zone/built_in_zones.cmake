# Writes built_in_zones.inc, from which built_in.cpp takes a copy of this machine's zone database.

set(index ${CRONX_ZONE_DIRECTORY}/tzdata.zi)
if(NOT EXISTS ${index})
  message(FATAL_ERROR "cronx builds in a copy of the zone database, and ${index} is missing. "
    "Install tzdata, or name its folder with -DCRONX_ZONE_DIRECTORY.")
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${index})

# The index has `Z NAME ...` for a zone and `L TARGET NAME` for a link.
file(STRINGS ${index} names REGEX "^[ZL] ")
list(TRANSFORM names REPLACE "^(Z|L [^ ]+) ([^ ]+).*" "\\2")
list(REMOVE_ITEM names Factory)
list(SORT names CASE INSENSITIVE)
file(STRINGS ${index} version LIMIT_COUNT 1)
string(REPLACE "# version " "" version "${version}")

set(entries "")
set(embeds "")
set(end 0)
foreach(name IN LISTS names)
  set(path ${CRONX_ZONE_DIRECTORY}/${name})
  if(NOT EXISTS ${path})  # Debian 13 keeps old names in a package of their own.
    continue()
  endif()
  file(SIZE ${path} size)
  file(SHA1 ${path} digest)
  # A link has the same bytes as its zone, and they are stored once.
  if(NOT DEFINED offset_of_${digest})
    set(offset_of_${digest} ${end})
    math(EXPR end "${end} + ${size}")
    string(APPEND embeds "#embed \"${path}\" suffix(,)\n")
  endif()
  string(APPEND entries "{\"${name}\", ${offset_of_${digest}}, ${size}},\n")
endforeach()

file(CONFIGURE OUTPUT built_in_zones.inc @ONLY CONTENT [[
constexpr std::string_view built_in_version = "@version@";
constexpr BuiltInEntry built_in_entries[] = {
@entries@};
constexpr unsigned char built_in_bytes[] = {
@embeds@};
]])
target_include_directories(cronx SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
