add_subdirectory(explain)
add_subdirectory(make)
