# What `cmake --install` puts in place, and the Debian package of the same.
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rekindle)
set(compat_dir ${CMAKE_INSTALL_LIBEXECDIR}/rekindle)

install(TARGETS rekindle)
install(TARGETS library EXPORT rekindle)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/rekindle ${generated}/rekindle TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/docs/rekindle.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}
        PATTERN rekindle.1 EXCLUDE)
install(FILES ${here}/completion.bash RENAME rekindle
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# Paths between installed files are relative, so that the prefix can be chosen or moved later.
file(RELATIVE_PATH program ${CMAKE_INSTALL_FULL_LIBEXECDIR}/rekindle
     ${CMAKE_INSTALL_FULL_BINDIR}/rekindle)
write_compat_scripts(${generated}/compat ${program})
install(DIRECTORY ${generated}/compat/ DESTINATION ${compat_dir} USE_SOURCE_PERMISSIONS)

file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${here}/rekindle.pc.in ${generated}/rekindle.pc @ONLY)
install(FILES ${generated}/rekindle.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

write_basic_package_version_file(${generated}/rekindle-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT rekindle NAMESPACE rekindle:: FILE rekindle-config.cmake DESTINATION ${package_dir})
install(FILES ${generated}/rekindle-config-version.cmake DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The rekindle authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-dejavu-core)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS linux-perf)
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
