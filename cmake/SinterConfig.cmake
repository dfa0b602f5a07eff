# find_package(Sinter) gives Sinter::sinter. With COMPONENTS mpi it gives Sinter::mpi too.
include(${CMAKE_CURRENT_LIST_DIR}/SinterTargets.cmake)

if(mpi IN_LIST Sinter_FIND_COMPONENTS AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/SinterMpiTargets.cmake)
  find_package(MPI QUIET COMPONENTS C)
  if(MPI_C_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/SinterMpiTargets.cmake)
    set(Sinter_mpi_FOUND TRUE)
  endif()
endif()

foreach(sinter_component IN LISTS Sinter_FIND_COMPONENTS)
  if(Sinter_FIND_REQUIRED_${sinter_component} AND NOT Sinter_${sinter_component}_FOUND)
    set(Sinter_FOUND FALSE)
    set(Sinter_NOT_FOUND_MESSAGE "The component ${sinter_component} is missing. The only one is mpi, \
which needs a Sinter that was built with MPI, and MPI for the language C.")
  endif()
endforeach()
