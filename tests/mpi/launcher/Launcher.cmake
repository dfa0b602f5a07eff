# Every test starts its ranks through a script, which alone knows the flags of each MPI. They let
# the ranks share whatever cores there are, without spinning.
include(CheckSymbolExists)

add_library(mpi_yield MODULE ${CMAKE_CURRENT_LIST_DIR}/yield.c)
target_link_libraries(mpi_yield PRIVATE sinter_settings ${CMAKE_DL_LIBS})

set(mpi_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
  # After a nonzero exit, Open MPI's mpiexec would wait for seconds before it does.
  OMPI_MCA_odls_base_sigkill_timeout=0 PRTE_MCA_odls_base_sigkill_timeout=0
  LSAN_OPTIONS=detect_leaks=0) # MPI never frees some of its own memory
set(mpi_flags_OPEN_MPI "--oversubscribe --bind-to none")
# Criterion closes the descriptor that MPICH would pass to a rank, so they meet at a port.
set(mpi_flags_MPICH "-pmi-port -genv LD_PRELOAD '$<TARGET_FILE:mpi_yield>'")

function(write_launcher script mpiexec family)
  list(JOIN mpi_environment " " variables)
  file(GENERATE OUTPUT ${script}
    CONTENT "#!/bin/sh\nexec env ${variables} '${mpiexec}' ${mpi_flags_${family}} \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

# Sets `mpi_family` to OPEN_MPI or MPICH, or leaves it empty.
function(find_mpi_family)
  set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
  set(CMAKE_REQUIRED_QUIET ON)
  foreach(macro OPEN_MPI MPICH)
    check_symbol_exists(${macro} mpi.h SINTER_MPI_IS_${macro})
    if(SINTER_MPI_IS_${macro})
      set(mpi_family ${macro} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

find_mpi_family()
set(mpi_launcher ${PROJECT_BINARY_DIR}/tests/mpiexec)
write_launcher(${mpi_launcher} ${MPIEXEC_EXECUTABLE} "${mpi_family}")
