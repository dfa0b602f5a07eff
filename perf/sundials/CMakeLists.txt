# sinter-perf-sundials. Its peer is SUNDIALS' CUDA vector, which no distribution packages, so it is
# built only if SUNDIALS_ROOT names a SUNDIALS that has one.
find_package(SUNDIALS CONFIG QUIET) # the one that the binding has found
if(NOT SINTER_CUDA OR NOT TARGET SUNDIALS::nveccuda_shared OR SUNDIALS_VERSION_MAJOR LESS 7)
  message(STATUS "Sinter: found no SUNDIALS 7 with the CUDA vector, so there is no sinter-perf-sundials")
  return()
endif()

add_executable(sinter-perf-sundials main.c cvode_run.c peer.cu rates.cu tuning.c)
set_source_files_properties(main.c PROPERTIES COMPILE_DEFINITIONS SINTER_COMMIT="${commit}")
set_source_files_properties(peer.cu PROPERTIES COMPILE_OPTIONS -Xcompiler=-fexceptions) # its policies throw
target_link_libraries(sinter-perf-sundials PRIVATE sinter_bench Sinter::sundials CUDA::cudart_static
  SUNDIALS::cvode_shared SUNDIALS::nveccuda_shared SUNDIALS::nvecserial_shared)
# A SUNDIALS with MPI includes mpi.h, whose C++ bindings MPI 3 has removed.
target_compile_definitions(sinter-perf-sundials PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
set_target_properties(sinter-perf-sundials PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# CVODE's own fused kernels serve only the peer. They take the place of stubs as the program loads.
if(TARGET SUNDIALS::cvode_fused_cuda_shared)
  target_link_options(sinter-perf-sundials PRIVATE LINKER:--no-as-needed)
  target_link_libraries(sinter-perf-sundials PRIVATE SUNDIALS::cvode_fused_cuda_shared)
  target_compile_definitions(sinter-perf-sundials PRIVATE HAS_FUSED_KERNELS)
endif()
