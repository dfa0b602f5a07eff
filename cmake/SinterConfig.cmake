# find_package(Sinter) gives Sinter::sinter. Each of the components mpi, fortran, fortran_mpi and
# sundials gives the target Sinter::COMPONENT too.
include(${CMAKE_CURRENT_LIST_DIR}/SinterTargets.cmake)

set(sinter_components ${Sinter_FIND_COMPONENTS})
if(fortran_mpi IN_LIST sinter_components)
  list(APPEND sinter_components fortran mpi)
endif()

if(mpi IN_LIST sinter_components AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/SinterMpiTargets.cmake)
  if(CMAKE_C_COMPILER_LOADED)
    set(sinter_language C)
  elseif(CMAKE_CXX_COMPILER_LOADED)
    set(sinter_language CXX)
  else()
    set(sinter_language Fortran)
  endif()
  find_package(MPI QUIET COMPONENTS ${sinter_language})
  if(MPI_${sinter_language}_FOUND)
    if(NOT TARGET Sinter::mpi)
      include(${CMAKE_CURRENT_LIST_DIR}/SinterMpiTargets.cmake)
      target_link_libraries(Sinter::mpi INTERFACE MPI::MPI_${sinter_language})
    endif()
    set(Sinter_mpi_FOUND TRUE)
  endif()
endif()

if(fortran IN_LIST sinter_components)
  include(${CMAKE_CURRENT_LIST_DIR}/SinterFortranTargets.cmake OPTIONAL RESULT_VARIABLE Sinter_fortran_FOUND)
endif()

if(fortran_mpi IN_LIST sinter_components AND Sinter_fortran_FOUND AND Sinter_mpi_FOUND
   AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/SinterFortranMpiTargets.cmake)
  find_package(MPI QUIET COMPONENTS Fortran)
  if(MPI_Fortran_FOUND)
    if(NOT TARGET Sinter::fortran_mpi)
      include(${CMAKE_CURRENT_LIST_DIR}/SinterFortranMpiTargets.cmake)
      target_link_libraries(Sinter::fortran_mpi INTERFACE MPI::MPI_Fortran)
    endif()
    set(Sinter_fortran_mpi_FOUND TRUE)
  endif()
endif()

if(sundials IN_LIST sinter_components)
  find_package(SinterSundials QUIET CONFIG HINTS ${CMAKE_CURRENT_LIST_DIR}/../SinterSundials)
  set(Sinter_sundials_FOUND ${SinterSundials_FOUND})
endif()

foreach(sinter_component IN LISTS Sinter_FIND_COMPONENTS)
  if(Sinter_FIND_REQUIRED_${sinter_component} AND NOT Sinter_${sinter_component}_FOUND)
    set(Sinter_FOUND FALSE)
    set(Sinter_NOT_FOUND_MESSAGE "The component ${sinter_component} is missing. There are mpi, \
fortran, fortran_mpi and sundials. Sinter must have been built with what they name, and your project \
must be able to find that MPI or SUNDIALS too.")
  endif()
endforeach()
