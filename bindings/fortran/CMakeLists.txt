# The Fortran modules. This folder is part of Sinter's build, and is also a project of its own, for
# another compiler than the one that an installed Sinter was built with.
cmake_minimum_required(VERSION 3.25...4.1)

if(TARGET sinter_settings)
  include(Decide.cmake)
  if(NOT SINTER_FORTRAN)
    return()
  endif()
  enable_language(Fortran)
  set(include_dir ${PROJECT_SOURCE_DIR}/include)
else()
  project(SinterFortran LANGUAGES C Fortran)
  option(SINTER_INSTALL "Add Sinter's files to what cmake --install installs" ${PROJECT_IS_TOP_LEVEL})
  option(SINTER_WERROR "Treat warnings as errors" OFF)
  if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  find_package(Sinter 0.2 REQUIRED OPTIONAL_COMPONENTS mpi)
  set(PROJECT_VERSION ${Sinter_VERSION})
  get_target_property(include_dir Sinter::sinter INTERFACE_INCLUDE_DIRECTORIES)
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(module_dir ${CMAKE_CURRENT_BINARY_DIR}/modules)
include(generator/Generate.cmake)
sinter_fortran_generate(${include_dir} ${generated})

# What the project's own Fortran compiles with. -frecursive keeps local variables off shared memory.
add_library(sinter_fortran_settings INTERFACE)
set(gnu_options -std=f2008 -Wall -Wextra -frecursive $<$<BOOL:${SINTER_WERROR}>:-Werror>)
target_compile_options(sinter_fortran_settings INTERFACE
  "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${gnu_options}>")

# Static, because a compiled module belongs to one compiler and one version of the binding.
function(sinter_add_fortran_library name)
  add_library(sinter_${name} STATIC ${ARGN})
  add_library(Sinter::${name} ALIAS sinter_${name})
  set_target_properties(sinter_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
    Fortran_MODULE_DIRECTORY ${module_dir} Fortran_PREPROCESS OFF)
  target_link_libraries(sinter_${name} PRIVATE $<BUILD_INTERFACE:sinter_fortran_settings>)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS modules/*.f90)
set(generated_sources c constants operator_f32 operator_f64 operator_c64 operator_c128)
list(TRANSFORM generated_sources REPLACE ".+" ${generated}/sinter_\\0.f90)
sinter_add_fortran_library(fortran ${sources} ${generated_sources})
target_include_directories(sinter_fortran PUBLIC $<BUILD_INTERFACE:${module_dir}> PRIVATE ${generated})
target_link_libraries(sinter_fortran PUBLIC Sinter::sinter)

if(TARGET Sinter::mpi)
  sinter_add_fortran_library(fortran_mpi mpi/sinter_mpi.f90 mpi/communicator.c)
  target_link_libraries(sinter_fortran_mpi PUBLIC sinter_fortran Sinter::mpi
                        PRIVATE $<BUILD_INTERFACE:$<TARGET_NAME_IF_EXISTS:sinter_settings>>)
endif()

if(SINTER_INSTALL)
  include(Install.cmake)
endif()
