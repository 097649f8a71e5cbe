# What `make install` and the Debian package hold. The installed tree may be moved as a whole.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(generated ${PROJECT_BINARY_DIR}/installed)

# Libraries from a cluster's modules are found without those modules. Debian's need no path.
set_target_properties(duomd duomd_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS duomd)
install(TARGETS duomd_library EXPORT duomd)
install(FILES include/duomd.h TYPE INCLUDE)
install(DIRECTORY inputs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/duomd/examples USE_SOURCE_PERMISSIONS
  FILES_MATCHING REGEX "\\.(in|mol|c|sh)$")
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES bench/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/bench)

# The man page has the options of `duomd --help`.
set(help_source ${PROJECT_SOURCE_DIR}/src/api/options.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${help_source})
file(READ ${help_source} help)
string(REGEX REPLACE ".*\n( *\"  -in, .*print this text[^\n]*).*" "\\1" help "${help}")
string(REGEX REPLACE "\"\n +\"([^ ])" "\\1" help "${help}")
string(REGEX REPLACE " *\"  (-([^ \n]| [^ \n])*)  +([^\n]*)\\\\n\"" ".TP\n.B \\1\n\\3" help "${help}")
string(REPLACE "-" "\\-" man_options "${help}")
configure_file(cmake/duomd.1.in ${generated}/duomd.1 @ONLY)
install(FILES ${generated}/duomd.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# duomd.h includes mpi.h, so both descriptions of the library lead to the MPI that it was built with.
set(pc_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_includes)
list(JOIN mpi_includes " " mpi_includes)
list(JOIN MPI_C_LIBRARIES " " mpi_libraries)
# Without its folder, a program could load another MPI of the same name.
foreach(library ${MPI_C_LIBRARIES})
  get_filename_component(folder ${library} DIRECTORY)
  if(folder AND NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    string(APPEND mpi_libraries " -Wl,-rpath,${folder}")
  endif()
endforeach()
configure_file(cmake/duomd.pc.in ${generated}/duomd.pc @ONLY)
install(FILES ${generated}/duomd.pc DESTINATION ${pc_folder})

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/duomd)
configure_file(cmake/duomd-config.cmake.in ${generated}/duomd-config.cmake @ONLY)
write_basic_package_version_file(${generated}/duomd-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(EXPORT duomd NAMESPACE duomd:: FILE duomd-targets.cmake DESTINATION ${cmake_folder})
install(FILES ${generated}/duomd-config.cmake ${generated}/duomd-config-version.cmake
  DESTINATION ${cmake_folder})

set(mpi_packages_mpich "mpich, libmpich-dev")
set(mpi_packages_openmpi "openmpi-bin, libopenmpi-dev")
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The duomd maintainers")
set(CPACK_PACKAGE_DESCRIPTION "The program, the library with its header, the manual and the examples.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${mpi_packages_${DUOMD_MPI}}, lammps-data")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# With Makefiles, CPack would first build everything, the tests too.
set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON)
include(CPack)
