# cpack runs this. It builds Sinter again for every GPU, and packs that build instead. Archive.cmake
# sets the variables.
if(NOT CPACK_SINTER_BUILD_AGAIN)
  return()
endif()

set(folder ${CPACK_SINTER_BUILD_DIR}/archive)
message(STATUS "Sinter: building for every GPU in ${folder}, which takes several minutes")
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND ${CPACK_SINTER_CMAKE} -S ${CPACK_SINTER_SOURCE_DIR} -B ${folder}
          -G ${CPACK_CMAKE_GENERATOR} -C ${CPACK_SINTER_BUILD_DIR}/ArchiveSettings.cmake)

set(options)
if(NOT DEFINED ENV{CMAKE_BUILD_PARALLEL_LEVEL})
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_PHYSICAL_CORES)
  list(APPEND options --parallel ${cores})
endif()
if(CPACK_BUILD_CONFIG)
  list(APPEND options --config ${CPACK_BUILD_CONFIG})
endif()
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CPACK_SINTER_CMAKE} --build ${folder} ${options})
set(CPACK_INSTALL_CMAKE_PROJECTS ${folder} Sinter ALL /)
