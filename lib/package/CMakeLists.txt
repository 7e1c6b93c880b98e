# What `cmake --install` and `cpack` deliver.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cronx)
install(TARGETS cronx EXPORT cronx INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../core/include/cronx TYPE INCLUDE)
install(EXPORT cronx NAMESPACE cronx:: FILE cronx-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(cronx-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cronx-config.cmake cronx-toolchain.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/cronx-config-version.cmake
  DESTINATION ${package_dir})

# The pkg-config file finds the headers from its own place, so that the installed tree can be moved.
file(RELATIVE_PATH libdir_to_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cronx.pc.in cronx.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cronx.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(top ${PROJECT_SOURCE_DIR})
install(FILES ${top}/LICENSE TYPE DOC)
if(CRONX_BUILD_CLI)
  # Libraries from outside the system's folders, such as conda's, must still be found after installation.
  set_target_properties(cronx_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS cronx_program)
  install(FILES ${top}/man/cronx.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${top}/man/cronx.5 DESTINATION ${CMAKE_INSTALL_MANDIR}/man5)
  install(FILES ${top}/completions/cronx.bash RENAME cronx
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES ${top}/completions/cronx.zsh RENAME _cronx DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  install(FILES ${top}/completions/cronx.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()

if(PROJECT_IS_TOP_LEVEL AND CRONX_BUILD_CLI)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_CONTACT "The cronx authors")
  set(CPACK_PACKAGE_DESCRIPTION
    "cronx says a cron schedule in English, lists its times in any zone, finds its
mistakes, converts it between schedulers, and runs jobs on it. This package
also holds the C++ library.")
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian_layout.cmake)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION utils)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # A program that GCC 16 has built needs its libstdc++, even where dpkg knows of no such package.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libstdc++6 (>= 16), tzdata")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, libhowardhinnant-date-dev")  # To link the library.
  include(CPack)
endif()
