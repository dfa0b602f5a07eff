find_library(OPENBLAS_LIBRARY openblas REQUIRED)
find_path(OPENBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas REQUIRED)

# Results name the commit that they measured, so configure again when it changes.
execute_process(COMMAND git rev-parse --short HEAD WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()
if(EXISTS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
endif()
set_source_files_properties(main.c mpi/main.c PROPERTIES COMPILE_DEFINITIONS SINTER_COMMIT="${commit}")

enable_language(CXX)
find_package(Eigen3 REQUIRED NO_MODULE)
set(SINTER_PEER_ARCH native CACHE STRING "The processor that sinter-perf's Eigen is built for")
add_library(eigen_peer STATIC eigen_peer.cpp)
target_include_directories(eigen_peer PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(eigen_peer PRIVATE -O3 -march=${SINTER_PEER_ARCH})
target_link_libraries(eigen_peer PRIVATE Eigen3::Eigen Threads::Threads)

add_library(sinter_bench STATIC bench.c)
target_link_libraries(sinter_bench PUBLIC sinter_reference)

file(GLOB sources CONFIGURE_DEPENDS *.c factor/*.c solves/*.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/bench.c)
add_executable(sinter-perf ${sources} ../examples/encoder.c ../examples/encoder_model.c)
set_source_files_properties(python_peer.c PROPERTIES COMPILE_DEFINITIONS SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(sinter-perf SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIR})
target_link_libraries(sinter-perf PRIVATE eigen_peer sinter_bench ${OPENBLAS_LIBRARY}
                      Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(sinter-perf PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(SINTER_CUDA)
  file(GLOB gpu_sources CONFIGURE_DEPENDS gpu/*.c gpu/*.cu factor/gpu/*.c)
  target_sources(sinter-perf PRIVATE ${gpu_sources})
  target_link_libraries(sinter-perf PRIVATE CUDA::cudart_static CUDA::cublas CUDA::cublasLt CUDA::cusparse)
endif()

add_subdirectory(factor/superlu)
add_subdirectory(hypre)
add_subdirectory(python)
if(TARGET sinter_sundials)
  add_subdirectory(sundials)
endif()

if(TARGET sinter_mpi)
  add_executable(sinter-perf-mpi mpi/cg.c mpi/main.c mpi/multigrid.c mpi/peer.c solves/models.c
    solves/one_thread.c solves/outcome.c solves/own.c solves/peer.c solves/problem.c solves/report.c
    solves/threads.c)
  if(TARGET sinter-perf-hypre-cpu)
    add_dependencies(sinter-perf-mpi sinter-perf-hypre-cpu)
  endif()
  target_include_directories(sinter-perf-mpi SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIR})
  target_link_libraries(sinter-perf-mpi PRIVATE sinter_mpi sinter_bench ${OPENBLAS_LIBRARY}
                        Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(sinter-perf-mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  set_source_files_properties(mpi/peer.c PROPERTIES COMPILE_OPTIONS
    "-O3;-march=${SINTER_PEER_ARCH};-ffp-contract=fast")
endif()
