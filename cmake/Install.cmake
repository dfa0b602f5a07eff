# Every installed path is relative to another, so the prefix can be chosen or moved afterwards.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH prefix_to_lib ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
set_target_properties(sinter-solve PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")

install(TARGETS sinter EXPORT Sinter INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS sinter-solve)
install(DIRECTORY include/sinter TYPE INCLUDE PATTERN mpi.h EXCLUDE)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Sinter)
install(EXPORT Sinter NAMESPACE Sinter:: FILE SinterTargets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(SinterConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/SinterConfig.cmake ${PROJECT_BINARY_DIR}/SinterConfigVersion.cmake
        DESTINATION ${package_dir})

configure_file(cmake/sinter.pc.in sinter.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sinter.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET sinter_mpi)
  set_target_properties(sinter_mpi PROPERTIES INSTALL_RPATH "$ORIGIN")
  set_target_properties(sinter-solve-mpi PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  install(TARGETS sinter_mpi EXPORT SinterMpi)
  install(TARGETS sinter-solve-mpi)
  install(FILES include/sinter/mpi.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/sinter)
  install(EXPORT SinterMpi NAMESPACE Sinter:: FILE SinterMpiTargets.cmake DESTINATION ${package_dir})
  configure_file(cmake/sinter-mpi.pc.in sinter-mpi.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/sinter-mpi.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
