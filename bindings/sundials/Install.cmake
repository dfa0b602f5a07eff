# As in Sinter's own install, every path within the prefix is relative to another.
include(GNUInstallDirs)

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH prefix_to_lib ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})

set_target_properties(sinter_sundials PROPERTIES
  INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS sinter_sundials EXPORT SinterSundials
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/sinter/sundials.h ${CMAKE_CURRENT_BINARY_DIR}/include/sinter/sundials_build.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/sinter)

# A package of its own, since it may be installed apart from Sinter.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/SinterSundials)
configure_file(SinterSundialsConfig.cmake.in SinterSundialsConfig.cmake @ONLY)
install(EXPORT SinterSundials NAMESPACE Sinter:: FILE SinterSundialsTargets.cmake
        DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/SinterSundialsConfig.cmake DESTINATION ${package_dir})

# SUNDIALS has no pkg-config file, so this one says where it is.
get_target_property(core_file ${sundials_core} LOCATION)
cmake_path(GET core_file PARENT_PATH core_folder)
set(sundials_cflags "")
set(sundials_libs " -lsundials_${sundials_core_name}")
if(NOT sundials_headers IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
  set(sundials_cflags " -I${sundials_headers}")
endif()
if(NOT core_folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  string(PREPEND sundials_libs " -L${core_folder} -Wl,-rpath,${core_folder}")
endif()
configure_file(sinter-sundials.pc.in sinter-sundials.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sinter-sundials.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
