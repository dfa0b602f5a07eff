# libsinter_sundials. It is a part of Sinter's build, or a project of its own against an installed
# Sinter, for another SUNDIALS:
#   cmake -S bindings/sundials -B build-sundials -DCMAKE_PREFIX_PATH="SINTER_PREFIX;SUNDIALS_PREFIX"
cmake_minimum_required(VERSION 3.25...4.1)

if(TARGET Sinter::sinter)
  set(sinter_version ${PROJECT_VERSION})
else()
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build")
  project(SinterSundials LANGUAGES C)
  find_package(Sinter 0.2 REQUIRED)
  set(sinter_version ${Sinter_VERSION})
  set(SINTER_SUNDIALS ON)
  set(SINTER_INSTALL ON)
endif()

if(DEFINED SINTER_SUNDIALS AND NOT SINTER_SUNDIALS)
  return()
endif()
include(Sundials.cmake)
if(sundials_obstacle AND SINTER_SUNDIALS)
  message(FATAL_ERROR "Cannot build libsinter_sundials: ${sundials_obstacle}. "
                      "Set SUNDIALS_ROOT to the prefix of a SUNDIALS that serves.")
elseif(sundials_obstacle)
  message(STATUS "Sinter: ${sundials_obstacle}, so this build has no libsinter_sundials")
  return() # undecided, so that a later configuration looks again
endif()
option(SINTER_SUNDIALS "Build libsinter_sundials" ON)

configure_file(sundials_build.h.in include/sinter/sundials_build.h @ONLY)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sinter_sundials SHARED ${sources})
add_library(Sinter::sundials ALIAS sinter_sundials)
target_include_directories(sinter_sundials PRIVATE ../.. PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>)
target_compile_definitions(sinter_sundials PRIVATE
  SINTER_SUNDIALS_SETS_DEVICE_POINTERS=$<BOOL:${sundials_sets_device_pointers}>)
target_compile_features(sinter_sundials PRIVATE c_std_11)
target_link_libraries(sinter_sundials PUBLIC Sinter::sinter ${sundials_core}
                      PRIVATE $<BUILD_INTERFACE:$<TARGET_NAME_IF_EXISTS:sinter_settings>>)
target_link_options(sinter_sundials PRIVATE
  LINKER:--as-needed LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(sinter_sundials PROPERTIES
  EXPORT_NAME sundials VERSION ${sinter_version} SOVERSION 0 C_VISIBILITY_PRESET hidden
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

if(SINTER_INSTALL)
  include(Install.cmake)
endif()
