# The target sinter_amd: SuiteSparse's ordering, if it is found and wanted. Before version 7,
# SuiteSparse has no package for CMake or pkg-config.
option(SINTER_AMD "Use SuiteSparse's AMD if it is found, for threshold ILU and complete LU" ON)
find_path(SINTER_AMD_INCLUDE_DIR amd.h PATH_SUFFIXES suitesparse)
find_library(SINTER_AMD_LIBRARY amd)
add_library(sinter_amd INTERFACE)
if(SINTER_AMD AND SINTER_AMD_INCLUDE_DIR AND SINTER_AMD_LIBRARY)
  target_include_directories(sinter_amd SYSTEM INTERFACE $<$<COMPILE_LANGUAGE:C>:${SINTER_AMD_INCLUDE_DIR}>)
  target_link_libraries(sinter_amd INTERFACE ${SINTER_AMD_LIBRARY})
  target_compile_definitions(sinter_amd INTERFACE $<$<COMPILE_LANGUAGE:C>:SINTER_HAS_AMD=1>)
else()
  message(STATUS "Sinter: no AMD (libsuitesparse-dev on Debian), so threshold ILU and complete LU are refused")
  target_compile_definitions(sinter_amd INTERFACE $<$<COMPILE_LANGUAGE:C>:SINTER_HAS_AMD=0>)
endif()
