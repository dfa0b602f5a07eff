# Decides SINTER_MPI, and if it is on, makes libsinter_mpi and sinter-solve-mpi.
if(NOT DEFINED SINTER_MPI OR SINTER_MPI)
  find_package(MPI 3 QUIET COMPONENTS C)
endif()
if(NOT DEFINED SINTER_MPI AND NOT MPI_C_FOUND)
  message(STATUS "Sinter: found no MPI, so this build has no libsinter_mpi")
  return() # undecided, so that a later configuration looks again
endif()
option(SINTER_MPI "Build libsinter_mpi and sinter-solve-mpi" ON)
if(NOT SINTER_MPI)
  return()
elseif(NOT MPI_C_FOUND)
  message(FATAL_ERROR "SINTER_MPI is on, but no MPI 3 for C was found. "
                      "Put its mpicc on PATH, set MPI_HOME, or pass -DSINTER_MPI=OFF.")
endif()

add_library(sinter_mpi SHARED host/mpi/context.c host/mpi/cuda_support.c)
add_library(Sinter::mpi ALIAS sinter_mpi)
# Once it is installed, SinterConfig.cmake adds the MPI of the user's language.
target_link_libraries(sinter_mpi PUBLIC sinter $<BUILD_INTERFACE:MPI::MPI_C>
                      PRIVATE $<BUILD_INTERFACE:sinter_settings> $<BUILD_INTERFACE:Threads::Threads>)
# In C++, mpi.h would bring in the bindings that MPI 3 removed, whose library MPI::MPI_C lacks.
target_compile_definitions(sinter_mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
set_target_properties(sinter_mpi PROPERTIES EXPORT_NAME mpi)
sinter_export_only_the_api(sinter_mpi exports_mpi.map)

file(GLOB sources CONFIGURE_DEPENDS host/mpi/cli/*.c)
add_executable(sinter-solve-mpi ${sources})
target_link_libraries(sinter-solve-mpi PRIVATE sinter_cli sinter_mpi)
