# As in Sinter's own Install.cmake, every installed path is relative to another.
include(GNUInstallDirs)

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH prefix_to_lib ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})

# Compiled modules are not portable, so they go beside the libraries.
set(installed_modules ${CMAKE_INSTALL_LIBDIR}/fortran/sinter)
install(DIRECTORY ${module_dir}/ DESTINATION ${installed_modules} FILES_MATCHING PATTERN *.mod)

function(sinter_install_fortran library export package)
  install(TARGETS ${library} EXPORT ${export} INCLUDES DESTINATION ${installed_modules})
  install(EXPORT ${export} NAMESPACE Sinter:: FILE ${export}Targets.cmake
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Sinter)
  configure_file(${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

sinter_install_fortran(sinter_fortran SinterFortran sinter-fortran)
if(TARGET sinter_fortran_mpi)
  sinter_install_fortran(sinter_fortran_mpi SinterFortranMpi sinter-fortran-mpi)
endif()
