# cpack makes an archive of what cmake --install gives, which works wherever it is unpacked.
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME sinter)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_VERBATIM_VARIABLES ON)

# This build's settings, as a script for cmake -C, but for these GPUs and with only what is installed.
function(sinter_write_archive_settings architectures)
  get_cmake_property(names CACHE_VARIABLES)
  list(FILTER names EXCLUDE REGEX "^(CPACK_|SINTER_(TESTS|PERF|FUZZ)$)")
  set(script "set(CMAKE_CUDA_ARCHITECTURES \"${architectures}\" CACHE STRING \"\" FORCE)\n")
  foreach(name IN LISTS names)
    get_property(type CACHE ${name} PROPERTY TYPE)
    string(REPLACE UNINITIALIZED STRING type ${type})
    if(NOT type MATCHES "INTERNAL|STATIC")
      string(APPEND script "set(${name} [==[$CACHE{${name}}]==] CACHE ${type} \"\" FORCE)\n")
    endif()
  endforeach()
  # So many GPUs' code is large, and this takes a fifth off it.
  string(APPEND script [[set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} --compress-mode=size" CACHE STRING "" FORCE)]])
  file(WRITE ${PROJECT_BINARY_DIR}/ArchiveSettings.cmake "${script}")
endfunction()

# An archive goes to other machines, so unless the user has named the GPUs, it is for all of them.
# That takes too long for every build, so cpack makes one of its own.
if(architectures_are_default)
  sinter_every_architecture(every_architecture)
  sinter_write_archive_settings("${every_architecture}")
  set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/ArchiveBuild.cmake)
  set(CPACK_SINTER_BUILD_AGAIN ON)
  set(CPACK_SINTER_CMAKE ${CMAKE_COMMAND})
  set(CPACK_SINTER_SOURCE_DIR ${PROJECT_SOURCE_DIR})
  set(CPACK_SINTER_BUILD_DIR ${PROJECT_BINARY_DIR})
endif()
include(CPack)

# CPack's source archive would hold the build folders too. `git archive` makes a clean one.
file(REMOVE ${CPACK_SOURCE_OUTPUT_CONFIG_FILE})
